import { afterEach, expect, test, vi } from "vitest";
import { applyEdits } from "@/shell/file-edits";
import { WORKSPACE_DIRECTORY } from "@/shell/types";
import { phoenixUrl } from "@/tests/support/phoenix";
import { openTestShell, runShell } from "./run-shell";

const bytes = (text: string) => new TextEncoder().encode(text);
const at = (name: string) => `${WORKSPACE_DIRECTORY}/${name}`;

afterEach(() => vi.useRealTimers());

test("returns only what a script changed, and follows the files it is given", async () => {
  const files = new Map([
    [at("keep"), bytes("k")],
    [at("old"), bytes("o")],
  ]);
  const first = await runShell("pwd; cat keep; rm old; mkdir d; echo a > d/new; echo b >> d/new; echo t > /tmp/t", {
    files,
  });
  expect(first.stdout).toBe(`${WORKSPACE_DIRECTORY}\nk`);
  expect(first.edits).toEqual(
    new Map([
      [at("old"), null],
      [at("d/new"), bytes("a\nb\n")],
    ]),
  );

  const second = await runShell("cat d/new /tmp/t", { files: applyEdits(files, first.edits) });
  expect(second).toMatchObject({ stdout: "a\nb\nt\n", edits: new Map() });

  const rewound = await runShell("find . -type f | sort", { files });
  expect(rewound).toMatchObject({ stdout: "./keep\n./old\n", edits: new Map() });
});

test("fails a pipeline when any part fails, and has no network", async () => {
  expect((await runShell("false | cat")).exitCode).toBe(1);
  expect((await runShell("curl localhost")).exitCode).toBe(127);
});

test.each([
  "echo x > /phoenix/context.json",
  "echo x >> /skills/a/run.sh",
  "{ echo x; } > ../../../phoenix/new",
  "rm -r /skills",
  "mv /skills/a/run.sh .",
  "cp /skills/a/run.sh /phoenix/",
  "sed -i s/a/b/ /skills/a/run.sh",
  "echo x | tee /phoenix/new > /dev/null",
  "mkdir /phoenix/d",
])("refuses `%s` and carries on", async (write) => {
  const files = new Map([["/skills/a/run.sh", bytes("#!/bin/bash\necho ran\n")]]);
  const result = await runShell(`echo before; ${write} || echo refused; /skills/a/run.sh`, { files });
  expect(result.stdout).toBe("before\nrefused\nran\n");
  expect(result.stderr).not.toBe("");
  expect(result.edits.size).toBe(0);
});

test("shows the page's context and the schema under /phoenix", async () => {
  const page = { baseUrl: "http://phoenix", view: "spans", objects: [] };
  const { stdout } = await runShell("grep view /phoenix/context.json; grep '^type Span ' /phoenix/schema.graphql", {
    page,
  });
  expect(stdout).toMatch(/"view": "spans",\ntype Span implements Node/);
});

test("says why the schema cannot be read, and fetches it once Phoenix is back", async () => {
  const shell = openTestShell();
  const phoenix = { baseUrl: phoenixUrl, fetch: () => Promise.reject(new TypeError("down")) };
  expect((await runShell("cat /phoenix/schema.graphql", { shell, phoenix })).stderr).toContain("did not answer");
  expect((await runShell("grep -c '^type Query' /phoenix/schema.graphql", { shell })).stdout).toBe("1\n");
});

test.each([
  `echo "$T" > f; cat f`,
  `echo "$T" | { read -r x; echo "$x"; }`,
  `echo "$T" > f; while read -r x; do echo "$x"; done < f`,
  `echo "$T" > f; mapfile -t a < f; echo "$a"`,
  `echo "$T" > f; echo "$(<f)"`,
  `echo "$T" > f; echo "$(cat f)"`,
  `cat <<< "$T" | tee f > /dev/null; sort f | uniq | head -1 | grep .`,
  `cat > f <<END\n$T\nEND\nsed s/x/y/ f | awk '{print}' | cut -f1 | tr x y | rev | rev`,
  `printf '%s\\n' "$T" | base64 | base64 -d | xargs echo`,
  `echo "$T" > f; { cat f; echo "$T"; } >> g; tail -n1 g`,
  `echo "$(seq 3000; echo "$T")" > f; tail -n1 f`,
  `echo "$(seq 3000; echo "$T")" 2> f >&2; tail -n1 f`,
  `echo "$T" > "$T"; cat "$(ls | grep -v ^d)"`,
  `echo "$T" | bash -c cat`,
])("keeps text exact through %j", async (script) => {
  for (const text of ["Zürich — 東京 🦜", "café"]) {
    expect(await runShell(`T='${text}'; ${script}`)).toMatchObject({ stdout: `${text}\n`, stderr: "" });
  }
});

test.for([
  `for id in UHJvMQ== UHJvMg==; do printf '%s ' $id; done`,
  `ids=(UHJvMQ== UHJvMg==); printf '%s ' "\${ids[@]}"`,
  `declare -a ids=(UHJvMQ== UHJvMg==); A=1 printf '%s ' "\${ids[@]}"`,
  `case UHJvMQ== in UHJvMQ==) printf 'UHJvMQ== ' > UHJvMg==;; esac; cat UHJvMg==; tr '\\n' ' ' <<< UHJvMg==`,
])("takes an id that ends in = for a word in %j", async (script) => {
  expect(await runShell(script)).toMatchObject({ stdout: "UHJvMQ== UHJvMg== ", stderr: "" });
});

test("shows mojibake as it is", async () => {
  expect((await runShell("echo cafÃ© | tee f; cat f")).stdout).toBe("cafÃ©\ncafÃ©\n");
});

test("loops over tens of thousands of lines @long", { timeout: 60_000 }, async () => {
  const script = `seq 30000 | while read -r n; do echo "line $n" >> out; done; wc -l < out; tail -n1 out`;
  expect((await runShell(script)).stdout).toBe("30000\nline 30000\n");
});

test("ends an endless loop with the cause and the next step", { timeout: 60_000 }, async () => {
  const result = await runShell("while true; do :; done");
  expect(result.exitCode).not.toBe(0);
  expect(result.stderr).toMatch(/too many iterations.*Look for an endless loop/);
  expect((await runShell("sleep 601")).stderr).toMatch(/sleep for over 600 s/);
});

test("halts a script that computes too long, but not one that waits as long", async () => {
  const shell = openTestShell();
  await runShell("true", { shell });
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const slowStdin = async () => {
    vi.advanceTimersByTime(3_600_000);
    return bytes("late");
  };
  expect((await runShell("cat", { shell, readStdin: slowStdin })).stdout).toBe("late");

  const stuck = runShell("awk 'BEGIN { while (1) {} }'", { shell });
  await vi.advanceTimersByTimeAsync(61_000);
  expect(await stuck).toMatchObject({
    exitCode: 124,
    stderr: expect.stringMatching(/computed for 60 s.*endless loop/),
  });
  expect((await runShell("echo next", { shell })).stdout).toBe("next\n");
});

test("Stop rejects a running and a waiting script, and the next one has its files", async () => {
  const files = new Map([[at("f"), bytes("kept")]]);
  const stop = new AbortController();
  const readStdin = async () => {
    setImmediate(() => stop.abort(new Error("stopped")));
    return bytes("");
  };
  const runs = ["cat; rm f; sleep 30", "echo never"].map((script) =>
    runShell(script, { files, readStdin, signal: stop.signal }),
  );
  await Promise.all(runs.map((run) => expect(run).rejects.toThrow("stopped")));
  expect((await runShell("cat f", { files })).stdout).toBe("kept");
});

test("Stop ends an endless jq without waiting for it or for any timer", async () => {
  const shell = openTestShell();
  await runShell("jq -n 1", { shell });
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const endless = runShell("jq -n 'last(range(1e18))'", { shell, signal: AbortSignal.timeout(500) });
  await expect(endless).rejects.toMatchObject({ name: "TimeoutError" });
  expect((await runShell("jq -n 2", { shell })).stdout).toBe("2\n");
});

test("takes standard input only if the script may read it", async () => {
  const readStdin = vi.fn(async () => bytes("é\n"));
  await runShell("echo a | cat > f; while read x; do cat; done < f", { readStdin });
  expect(readStdin).not.toHaveBeenCalled();
  expect((await runShell('echo "[$(cat)]"', { readStdin })).stdout).toBe("[é]\n");
});

test("moves a file that would overfill the workspace to /tmp", async () => {
  const files = new Map([[at("big"), new Uint8Array(70 * 1024 * 1024)]]);
  const shell = openTestShell();
  const result = await runShell("cp big copy; echo a > small", { shell, files });
  expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/at most 128 MB.*\/tmp\/copy/) });
  expect([...result.edits.keys()]).toEqual([at("small")]);
  expect((await runShell("ls /tmp", { shell })).stdout).toBe("copy\n");
});
