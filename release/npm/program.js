import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const require = createRequire(import.meta.url);

/**
 * Finds the native program, which npm installs as an optional dependency.
 * @returns {string}
 */
export function findProgram() {
  /** @type {{name: string, version: string, optionalDependencies: Record<string, string>}} */
  const own = require("./package.json");
  const platform = `${process.platform}-${process.arch}`;
  const native = `${own.name}-${platform}`;
  if (!(native in own.optionalDependencies)) {
    throw new Error(`safety-net has no build for ${platform}. To build it from source, see {{repository}}`);
  }
  try {
    return join(dirname(require.resolve(`${native}/package.json`)), "bin", process.platform === "win32" ? "safety-net.exe" : "safety-net");
  } catch (cause) {
    throw new Error(
      `${native}, which holds the safety-net program for this machine, is not installed.\n` +
        "That happens with --omit=optional, or when node_modules or a lock file comes from another kind of machine.\n" +
        `Run: npm install --include=optional ${own.name}@${own.version}`,
      { cause },
    );
  }
}
