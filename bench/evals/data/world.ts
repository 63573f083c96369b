import { z } from "zod";
import type { PhoenixClient } from "@/phoenix/client";
import type { PhoenixSeeder, Project } from "@/scripts/lib/phoenix-seeder";
import type { Span } from "@/scripts/lib/trace-builder";
import { helpConversations } from "@/scripts/samples/help-centre";
import { sampleSpans } from "@/scripts/samples/load-samples";
import { supportConversations } from "@/scripts/samples/support-agent";
import { type Trip, type TripPlanner, tripPlanner } from "./trip-planner";

export interface SeededProject extends Project {
  spans: Span[];
  /** Its table of traces, over a range that holds them all. */
  page: string;
}

/** The projects that all tasks share, and the means to make a task's own objects. */
export interface World {
  seeder: PhoenixSeeder;
  phoenix: PhoenixClient;
  /** The name to give an object. Tests share a Phoenix, and so add to it. */
  named(name: string): string;
  support: SeededProject;
  help: SeededProject;
  planner: SeededProject & TripPlanner;
}

export async function seedProject(seeder: PhoenixSeeder, name: string, spans: Span[]): Promise<SeededProject> {
  const project = await seeder.loadSpans(name, spans);
  return { ...project, spans, page: `${project.path}/traces?timeRangeKey=30d` };
}

async function addFeedback(phoenix: PhoenixClient, trips: Trip[]): Promise<void> {
  const data = trips
    .filter(({ feedback }) => feedback)
    .map(({ rootId, feedback }) => ({
      span_id: rootId,
      name: "user_feedback",
      annotator_kind: "HUMAN",
      result: { label: feedback, score: Number(feedback === "thumbs_up") },
    }));
  await phoenix.rest(z.unknown(), "/v1/span_annotations?sync=true", { method: "POST", body: { data } });
}

export async function seedWorld(seeder: PhoenixSeeder, named: World["named"] = (name) => name): Promise<World> {
  const now = Date.now();
  const seed = (name: string, spans: Span[]): Promise<SeededProject> => seedProject(seeder, named(name), spans);
  const app = tripPlanner(now);
  const [support, help, planner] = await Promise.all([
    seed("support-agent", sampleSpans("support-agent", supportConversations, now)),
    seed("help-centre", sampleSpans("help-centre", helpConversations, now)),
    seed(
      "trip-planner",
      app.trips.flatMap(({ spans }) => spans),
    ),
  ]);
  await addFeedback(seeder.client, app.trips);
  return { seeder, phoenix: seeder.client, named, support, help, planner: { ...planner, ...app } };
}
