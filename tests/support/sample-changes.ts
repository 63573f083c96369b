import { z } from "zod";
import { phoenix, uniqueName } from "./phoenix";

/** The cheapest object to make and to delete. */
export async function newProject() {
  const schema = z.object({ data: z.object({ id: z.string(), name: z.string() }) });
  return (await phoenix.rest(schema, "/v1/projects", { method: "POST", body: { name: uniqueName("project") } })).data;
}

export async function projectExists(name: string) {
  const query = "query($name: String!) { found: getProjectByName(name: $name) { id } }";
  return (await phoenix.graphql(z.object({ found: z.unknown() }), query, { name })).found !== null;
}

/** A script that proposes to delete a project. */
export function proposeDelete({ id }: { id: string }) {
  return `propose graphql '${JSON.stringify({ query: `mutation { deleteProject(id: "${id}") { __typename } }` })}'`;
}

/** A script that proposes a prompt, or a new version of it. */
export function proposePrompt(name: string, content: string) {
  return `propose prompt '${JSON.stringify({ name, model: "openai:gpt-5", messages: [{ role: "user", content }] })}'`;
}

/** The text of the prompt's latest version, if there is such a prompt. */
export async function promptText(name: string) {
  const response = await fetch(`${phoenix.baseUrl}/v1/prompts/${name}/latest`);
  if (response.status === 404) return undefined;
  const { content } = (await response.json()).data.template.messages[0];
  return content[0].text ?? content;
}

/** Somebody else saves a version of the prompt. */
export async function savePrompt(name: string, content: string) {
  const version = {
    model_provider: "OPENAI",
    model_name: "gpt-5",
    template: { type: "chat", messages: [{ role: "user", content }] },
    template_type: "CHAT",
    template_format: "MUSTACHE",
    invocation_parameters: { type: "openai", openai: {} },
  };
  await phoenix.rest(z.unknown(), "/v1/prompts", { method: "POST", body: { prompt: { name }, version } });
}
