// Makes the npm packages that hold the binary: the command's, and the dsh plugin's.
import { execFileSync, execSync } from 'node:child_process'
import { chmodSync, cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'

/** @param {string} folder */
const usage = (folder) => `Packs ${folder} for npm, and prints the tarball's path.

  node ${folder}/scripts/pack.js [--kind KIND] [--binary FILE] [--platform OS-CPU] [--out DIR]

  --kind      bundle    the package with the binary: the whole install, offline (the default)
              platform  the binary alone, as NAME-OS-CPU, for a registry
              main      the package alone, which depends on those, for a registry
  --binary    image-evidence for the platform; built with cargo unless given
  --platform  as Node names it, such as darwin-arm64; this machine's unless given.
              For main, a list with commas; all that are released unless given
  --out       where the tarball goes; the current folder unless given`

const RELEASED = 'linux-x64,linux-arm64,darwin-x64,darwin-arm64,win32-x64'

const repository = resolve(import.meta.dirname, '..')

/** Builds the command, wherever cargo is set to put it, and returns its path. */
function build() {
  const args = ['build', '--release', '--locked', '--bin', 'image-evidence', '--message-format=json-render-diagnostics']
  const output = execFileSync('cargo', args, { cwd: repository, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'], maxBuffer: Infinity })
  return String(output.trim().split('\n').map((line) => JSON.parse(line).executable).findLast(Boolean))
}

/**
 * Fills `stage` with the package's files.
 *
 * @param {string} stage
 * @param {string} source
 * @param {string[]} files
 * @param {{ kind: string, binary?: string, platform?: string }} options
 */
function assemble(stage, source, files, { kind, binary, platform }) {
  const { name, version, description, license, keywords, type, main, bin, engines, dsh } = JSON.parse(readFileSync(join(source, 'package.json'), 'utf8'))
  /** @type {Record<string, unknown>} */
  const manifest = { name, version, description, license }
  for (const file of ['LICENSE-MIT', 'LICENSE-APACHE'].filter((file) => existsSync(join(repository, file)))) {
    cpSync(join(repository, file), join(stage, file))
  }
  if (kind !== 'platform') {
    Object.assign(manifest, { keywords, type, main, bin, engines, dsh })
    for (const file of files) cpSync(join(source, file), join(stage, file), { recursive: true })
  }
  if (kind === 'main') {
    manifest.optionalDependencies = Object.fromEntries((platform ?? RELEASED).split(',').map((each) => [`${name}-${each}`, version]))
  } else {
    if (platform && !binary) throw new Error('--platform needs the --binary that was built for it')
    const [os, cpu] = platform?.split('-') ?? [process.platform, process.arch]
    if (!cpu) throw new Error('give --platform as OS-CPU, such as linux-x64')
    const file = `bin/image-evidence${os === 'win32' ? '.exe' : ''}`
    cpSync(binary ?? build(), join(stage, file), { dereference: true })
    chmodSync(join(stage, file), 0o755)
    Object.assign(manifest, { os: [os], cpu: [cpu] }, kind === 'platform' && { name: `${name}-${os}-${cpu}` })
  }
  writeFileSync(join(stage, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`)
}

/**
 * Packs as the command line says.
 *
 * @param {string} folder The package's source, from the repository's root.
 * @param {string[]} files What it ships besides the binary.
 */
export function packCommand(folder, files) {
  const { values } = parseArgs({
    options: {
      kind: { type: 'string', default: 'bundle' },
      binary: { type: 'string' },
      platform: { type: 'string' },
      out: { type: 'string', default: '.' },
      help: { type: 'boolean' },
    },
  })
  if (values.help || !['bundle', 'platform', 'main'].includes(values.kind)) {
    console.error(usage(folder))
    process.exit(values.help ? 0 : 2)
  }
  const stage = mkdtempSync(join(tmpdir(), 'image-evidence-'))
  try {
    assemble(stage, join(repository, folder), files, values)
    // npm keeps the binary's executable bit, which pnpm drops. On Windows it runs only through a shell.
    const packed = execSync('npm pack --silent', { cwd: stage, encoding: 'utf8' }).trim()
    // Bundles for several platforms would otherwise have one name.
    const name = values.kind === 'bundle' && values.platform ? packed.replace(/\.tgz$/, `-${values.platform}.tgz`) : packed
    mkdirSync(values.out, { recursive: true })
    cpSync(join(stage, packed), resolve(values.out, name))
    console.log(resolve(values.out, name))
  } catch (error) {
    console.error(`pack: ${error instanceof Error ? error.message : error}`)
    process.exitCode = 1
  } finally {
    rmSync(stage, { recursive: true })
  }
}
