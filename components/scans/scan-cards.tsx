import { type ReactElement, useEffect, useState } from "react";
import { onDemand } from "@/components/ui/on-demand";
import { engine, watchTopic } from "@/extension/hub/view-link";
import type { Scan } from "@/jobs/scan/types";

const ScanCard = onDemand(async () => (await import("./scan-card")).ScanCard);

function useScans(phoenix: string, chatId: string): Scan[] {
  const [scans, setScans] = useState<Scan[]>([]);
  useEffect(() => {
    let latestRead = 0;
    const read = (): void => {
      const thisRead = ++latestRead;
      // A read that is lost with the hub is made again on reconnecting.
      engine.listScans({ phoenix }).then(
        // A scan that spends is in view in every chat, but a temporary chat's question stays its own.
        (all) => thisRead === latestRead && setScans(all.filter((scan) => isShownIn(scan, chatId))),
        () => {},
      );
    };
    read();
    const unwatch = watchTopic("scans", read);
    return () => {
      latestRead++;
      unwatch();
    };
  }, [phoenix, chatId]);
  return scans;
}

function isShownIn({ status, chatId: owner, temporary }: Scan, chatId: string): boolean {
  return (status === "running" || status === "paused") && (owner === chatId || !temporary);
}

/** The scans of this Phoenix that are running or paused. */
export function ScanCards({ phoenix, chatId }: { phoenix: string; chatId: string }): ReactElement | null {
  const scans = useScans(phoenix, chatId);
  if (scans.length === 0) return null;
  return (
    <div className="flex max-h-[45vh] flex-col gap-2 overflow-y-auto">
      {scans.map((scan) => (
        <ScanCard key={scan.id} scan={scan} />
      ))}
    </div>
  );
}
