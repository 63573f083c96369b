import type { ChangeStore } from "@/changes/change";
import { database } from "./database";

const { changes, changeBodies } = database;

export const changeStore: ChangeStore = {
  load: (id) =>
    database.transaction("r", changes, changeBodies, async () => {
      const [change, body] = await Promise.all([changes.get(id), changeBodies.get(id)]);
      return change && body && { change, body };
    }),

  save: (change, body) =>
    database.transaction("rw", changes, changeBodies, async () => {
      await Promise.all([changes.put(change), body && changeBodies.put(body, change.id)]);
    }),

  list: ({ phoenix, chatId }) => changes.where(chatId === undefined ? { phoenix } : { chatId }).toArray(),

  delete: (ids) =>
    database.transaction("rw", changes, changeBodies, async () => {
      await Promise.all([changes.bulkDelete(ids), changeBodies.bulkDelete(ids)]);
    }),
};
