import { createContext } from "react";

/** The chat whose messages are being shown. */
export const ChatScope = createContext({ chatId: "", phoenix: "" });
