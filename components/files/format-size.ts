const KILOBYTE = 1024;

export function formatSize(bytes: number): string {
  if (bytes < KILOBYTE) return `${bytes} B`;
  const [unit, name] = bytes < KILOBYTE ** 2 ? [KILOBYTE, "KB"] : [KILOBYTE ** 2, "MB"];
  return `${Number((bytes / unit).toFixed(1))} ${name}`;
}
