import { BookOpen, Plus } from "lucide-react";
import { type ReactElement, useState } from "react";
import { Button, IconButton } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { useRules } from "@/components/use-rules";
import { type Settings, updateSettings } from "@/extension/settings";
import { SOURCES } from "@/lib/policy";
import { builtInSkills } from "@/skills/built-in";
import { formatSkill } from "@/skills/parse-skill";
import type { Skill } from "@/skills/skill";
import { EditableRow } from "./editable-row";
import { withoutNamed } from "./named-list";
import { Card, Row, Section } from "./section";
import { SkillEditor } from "./skill-editor";
import { SkillFiles, SourceText } from "./skill-files";

function replacement(skill: Skill, others: readonly Skill[], whose: string): string | undefined {
  return others.some(({ name }) => name === skill.name) ? `Replaced by ${whose} skill of this name.` : undefined;
}

export function SkillsSection({ settings }: { settings: Settings }): ReactElement {
  const [reading, setReading] = useState<Skill>();
  const [editing, setEditing] = useState<{ saved?: Skill }>();
  const teamSkills = useRules().skills;
  const replacedByTeam = (skill: Skill): string | undefined => replacement(skill, teamSkills, "your team's");
  const readOnlyRow = (skill: Skill, kind: string, detail = skill.description): ReactElement => (
    <Row key={skill.name} title={`/${skill.name}`} detail={detail}>
      <span className="text-muted text-xs max-sm:hidden">{kind}</span>
      <IconButton icon={BookOpen} label={`Read /${skill.name}`} onClick={() => setReading(skill)} />
    </Row>
  );
  return (
    <Section title="Skills" summary="Instructions that Perch loads when a task calls for them, or when you type /name.">
      <Card>
        {builtInSkills.map((skill) =>
          readOnlyRow(skill, "Built in", replacedByTeam(skill) ?? replacement(skill, settings.skills, "your")),
        )}
        {teamSkills.map((skill) => readOnlyRow(skill, "Team", `${skill.description} From ${SOURCES[skill.by]}.`))}
        {settings.skills.map((skill) => (
          <EditableRow
            key={skill.name}
            name={`/${skill.name}`}
            detail={replacedByTeam(skill) ?? skill.description}
            consequence="The skill and its files are deleted from this browser."
            onEdit={() => setEditing({ saved: skill })}
            onRemove={() => updateSettings(({ skills }) => ({ skills: withoutNamed(skills, skill.name) }))}
          />
        ))}
        <div>
          <Button onClick={() => setEditing({})}>
            <Plus size={14} aria-hidden /> Add a skill
          </Button>
        </div>
      </Card>
      {reading && (
        <Dialog title={`/${reading.name}`} onClose={() => setReading(undefined)}>
          <SourceText>{formatSkill(reading)}</SourceText>
          <SkillFiles files={reading.files} />
        </Dialog>
      )}
      {editing && <SkillEditor saved={editing.saved} onClose={() => setEditing(undefined)} />}
    </Section>
  );
}
