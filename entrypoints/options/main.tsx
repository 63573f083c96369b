import { createRoot } from "react-dom/client";
import { SettingsPage } from "@/components/settings/settings-page";
import "@/components/theme.css";

const root = document.getElementById("root");
if (root) createRoot(root).render(<SettingsPage />);
