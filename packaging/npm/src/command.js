#!/usr/bin/env node
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { constants } from 'node:os'

try {
  const { binary } = await import('./index.js')
  const child = spawn(binary, process.argv.slice(2), { stdio: 'inherit' })
  // An agent ends its servers by a signal to this process alone.
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) process.on(signal, () => child.kill(signal))
  const [status, signal] = await once(child, 'exit')
  // As a shell reports it.
  process.exitCode = status ?? 128 + constants.signals[/** @type {NodeJS.Signals} */ (signal)]
} catch (error) {
  console.error(`image-evidence: ${error instanceof Error ? error.message : error}`)
  process.exitCode = 1
}
