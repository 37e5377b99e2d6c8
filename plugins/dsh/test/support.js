import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'

export const plugin = resolve(import.meta.dirname, '..')
export const repository = resolve(plugin, '../..')
export const binary = process.env.IMAGE_EVIDENCE_BIN ?? join(repository, 'target/release/image-evidence')
export const corpus = (name) => join(repository, 'corpus/images', name)
export const fixture = (name) => join(repository, 'tests/agent/images', name)

/** What corpus/images/code-error.png says. */
export const ERROR_TEXT = /TypeError: .*read properties of undefined/

/** A folder that is removed when the process ends. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'image-evidence-test-'))
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }))
  return folder
}

export function pack(...args) {
  return execFileSync(process.execPath, [join(plugin, 'scripts/pack.js'), ...args], { encoding: 'utf8' }).trim()
}
