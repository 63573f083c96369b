import { uniqBy } from "es-toolkit";
import { z } from "zod";
import { configSchema, describeConfig, findConfig, listConfigs, projectsWith } from "@/changes/annotations/configs";
import { type ApplyContext, defineChange } from "@/changes/kind";
import { refuse } from "@/changes/refuse";
import { isSameJson } from "@/lib/same-json";
import { findProject } from "@/phoenix/listing/projects";
import { mutate } from "@/phoenix/nodes";

const labelsSchema = z.union([
  z.array(z.string().trim().min(1)).transform((labels) => labels.map((label) => ({ label, score: null }))),
  z
    .record(z.string().trim().min(1), z.number().nullable())
    .transform((scores) => Object.entries(scores).map(([label, score]) => ({ label, score }))),
]);

export default defineChange({
  summary: "Creates an annotation config, the form that people annotate with, and adds it to a project",
  help: `{"name", "project"?, "description"?, "better"?: higher or lower, and one of:
  "labels": {label: score} or [labels] (categorical);  "min", "max" (continuous);  "type": "freeform"}
With only "name" and "project", it adds an existing config to the project.
  propose annotation-config '{"name": "correct", "labels": {"yes": 1, "no": 0}, "better": "higher", "project": "shop"}'`,
  schema: z
    .strictObject({
      name: z
        .string()
        .trim()
        .min(1)
        .refine((name) => name !== "note", 'Phoenix keeps the name "note" for notes'),
      project: z.string().optional(),
      description: z.string().trim().optional(),
      type: z
        .string()
        .toLowerCase()
        .pipe(z.enum(["categorical", "continuous", "freeform"]))
        .optional(),
      labels: labelsSchema
        .refine(
          (all) => all.length > 0 && uniqBy(all, ({ label }) => label).length === all.length,
          "Give each label once",
        )
        .optional(),
      min: z.number().optional(),
      max: z.number().optional(),
      better: z.enum(["higher", "lower"]).optional(),
    })
    .refine(({ min = -Infinity, max = Infinity }) => min < max, '"min" must be below "max"')
    .refine(
      ({ type, labels, min, max }) =>
        labels ? (type ?? "categorical") === "categorical" && (min ?? max) === undefined : type !== "categorical",
      'A categorical config, and no other, has "labels" and no range',
    ),

  async preview({ name, project: projectName, description, type: stated, labels, min, max, better }, { phoenix }) {
    const type = stated ?? (labels ? "categorical" : (min ?? max) === undefined ? undefined : "continuous");
    const existing = await findConfig(phoenix, name);
    const wanted =
      type &&
      configSchema.parse({
        name,
        type: type.toUpperCase(),
        description: description || null,
        optimization_direction: better ? { higher: "MAXIMIZE", lower: "MINIMIZE" }[better] : "NONE",
        values: labels,
        lower_bound: min,
        upper_bound: max,
      });
    const config =
      existing?.config ??
      wanted ??
      refuse(`There is no config "${name}". For a new one give "labels", "min" and "max", or "type".`);
    const fields = describeConfig(config).flatMap(([label, after]) => (after ? { label, after } : []));
    if (existing && (!projectName || (wanted && !isSameJson(wanted, config)))) {
      refuse(
        `There is such a config already (${fields.map(({ after }) => after).join("; ")}). Add it to a project with only "name" and "project", or pick another name.`,
      );
    }
    const project = projectName === undefined ? undefined : await findProject(phoenix, projectName);
    if (existing && project && (await projectsWith(phoenix, existing.id)).includes(project.id))
      refuse(`Project "${project.name}" has "${name}" already.`);
    const link = project && { text: project.name, path: `/projects/${project.id}/config` };
    return {
      title: `${existing ? "Add" : "Create"} annotation config "${name}"${project ? ` ${existing ? "to" : "for"} project "${project.name}"` : ""}`,
      blocks: [{ type: "fields", fields: [...fields, ...(link ? [{ label: "Project", after: link }] : [])] }],
      plan: { config, isNew: !existing, projectId: project?.id, link },
    };
  },

  async apply({ config, projectId, link }, { phoenix, resuming, checkpoint }: ApplyContext<"created">) {
    const found = await findConfig(phoenix, config.name);
    if (found && !isSameJson(found.config, config))
      refuse(`Somebody has made another config "${config.name}" meanwhile.`);
    const created = z.object({ data: z.object({ id: z.string() }) });
    const { id } =
      found ?? (await phoenix.rest(created, "/v1/annotation_configs", { method: "POST", body: config })).data;
    if (!found) await checkpoint("created");
    if (projectId && !(resuming && (await projectsWith(phoenix, id)).includes(projectId))) {
      await mutate(phoenix, "addAnnotationConfigToProject", "[AddAnnotationConfigToProjectInput!]", [
        { projectId, annotationConfigId: id },
      ]);
    }
    return { text: `Annotation config "${config.name}" has the id ${id}.`, links: link && [link], receipt: id };
  },

  async undo({ config, isNew, projectId }, id, { phoenix }) {
    const projects = await projectsWith(phoenix, id);
    if (!isNew) {
      if (!projects.includes(projectId ?? "")) return;
      return mutate(phoenix, "removeAnnotationConfigFromProject", "[RemoveAnnotationConfigFromProjectInput!]", [
        { projectId, annotationConfigId: id },
      ]);
    }
    const now = (await listConfigs(phoenix)).find((stored) => stored.id === id);
    if (!now) return;
    if (!isSameJson(now.config, config)) refuse(`"${config.name}" has been edited since.`);
    if (projects.some((other) => other !== projectId)) refuse(`Another project uses "${config.name}" now.`);
    await mutate(phoenix, "deleteAnnotationConfigs", "DeleteAnnotationConfigsInput", { ids: [id] });
  },
});
