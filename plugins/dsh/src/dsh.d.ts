/** The parts of dsh that the plugin uses. No dsh package is imported, since a second copy of one breaks every tool. */

export interface Route {
  provider?: string
  model?: string
}

export interface Attachment {
  attachmentId: string
  width: number
  originalDimensions?: { width: number; height: number }
}

export interface Block {
  type: string
  text?: string
  attachment?: Attachment
  content?: Block[]
}

export interface Message {
  content?: Block[]
}

export interface StreamOptions extends Route {
  messages: Message[]
  signal?: AbortSignal
}

export interface Session {
  header: { cwd?: string }
  requestHeader(): { config?: Route } | undefined
}

export interface Agent {
  ctx: Context
  options: Route
  /** Since 0.2.1. */
  model?: { current(): Route | undefined }
  session: Session
}

export interface Execution {
  name: string
  /** Set when a program in code mode made the call. */
  parent?: unknown
  agent?: Agent
  signal?: AbortSignal
}

export interface ToolResult {
  isError: boolean
  value?: { content?: { type?: string; data?: unknown }[] }
  content: Block[]
}

export interface Decision {
  kind: string
  content?: Block[]
  value?: unknown
}

export interface Assembly {
  variables: Route
}

export interface AssemblyContext {
  /** The step's tools, in versions that fix them before its prompt is assembled. 0.2.3 renames the first to the second. */
  toolSet?: object
  toolStep?: object
  agent?: Agent
  signal?: AbortSignal
}

export interface ModelInfo {
  inputModalities?: string[]
}

interface Target {
  displayPath: string
}

interface Events {
  'system-prompt/assemble'(assembly: Assembly, context: AssemblyContext, next: () => Promise<Assembly>): Promise<Assembly>
  'agent/created'(event: { agent: Agent; signal?: AbortSignal }): Promise<undefined>
  'session/event'(session: Session, event: { type: string }): void
  'agent/disposed'(event: { agent: Agent }): void
  'llm/stream'(options: StreamOptions, next: () => AsyncIterable<unknown>): AsyncIterable<unknown>
  'tools/execute'(execution: Execution, next: () => Promise<ToolResult>): Promise<ToolResult>
  'tools/post-execute'(execution: Execution, result: ToolResult, next: () => Promise<Decision>): Promise<Decision>
}

export interface Context {
  on<Name extends keyof Events>(name: Name, listener: Events[Name], options?: { prepend: boolean }): void
  emit(name: string, ...details: unknown[]): void
  effect(start: () => () => void): void
  inject(services: string[], start: (ctx: Context) => void): void
  get(service: 'workingDirectory'): { ensure(agent: Agent, signal?: AbortSignal): Promise<string> } | undefined
  logger?: { warn(message: string): void }
  llm: {
    resolveModelInfo(provider?: string, model?: string, signal?: AbortSignal): Promise<ModelInfo>
    stream(options: StreamOptions): AsyncIterable<unknown>
  }
  tools: { get(name: string, agent: Agent): unknown; register(tool: object): () => void }
  systemPrompt: { assemble(context: AssemblyContext): Promise<Assembly> }
  attachments: { readImage(attachment: Attachment, signal?: AbortSignal): Promise<{ data: Uint8Array }> }
  fs: {
    resolve(path: string, options: { cwd?: string; signal?: AbortSignal }): Promise<Target>
    stat(target: Target, signal?: AbortSignal): Promise<{ type: string; version: unknown } | undefined>
    readBytes(target: Target, signal: AbortSignal | undefined, maxBytes: number): Promise<Uint8Array>
  }
}
