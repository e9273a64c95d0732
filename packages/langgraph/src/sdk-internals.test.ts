import { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { StructuredTool, tool } from '@langchain/core/tools';
import { ToolNode } from '@langchain/langgraph/prebuilt';
import { ChatOpenAI } from '@langchain/openai';
import { expect, it, onTestFinished, vi } from 'vitest';
import { Desk } from './fixtures/desk.ts';
import { GuardedToolNode, guardNode, guardTools } from './index.ts';
import { guardMiddleware } from './middleware.ts';
import { meterModel } from './model.ts';

const upgrade = vi.hoisted(() => ({ keepsAnswersElsewhere: true }));

vi.mock('@langchain/langgraph', async (original) => {
  const real = await original();
  return {
    ...real,
    interrupt: (value) => (upgrade.keepsAnswersElsewhere ? undefined : real.interrupt(value)),
  };
});

const { options } = new Desk();
const bounded = { ...options, maxOutputTokens: 10 };
// It is only wrapped, and sends nothing.
const chatModel = () => new ChatOpenAI({ model: 'gpt-4o', apiKey: 'unused' });

it('refuses to wrap anything on a LangGraph that keeps its answers elsewhere', () => {
  const tools = [tool(() => '', { name: 'lookup' })];
  for (const wrap of [
    () => guardTools(tools, options),
    () => new GuardedToolNode(tools, options),
    () => guardMiddleware(options),
    () => guardNode(() => ({}), { ...options, name: 'lookup' }),
    () => meterModel(chatModel(), bounded),
  ])
    expect(wrap).toThrow(/answers to interrupt\(\) in this version/);
});

it('refuses to wrap a tool on a LangChain that would run it past the guard', () => {
  upgrade.keepsAnswersElsewhere = false;
  const tools = [tool(() => '', { name: 'lookup' })];
  const source = vi.spyOn(StructuredTool, 'toString').mockReturnValue('class {}');
  expect(() => guardTools(tools, options)).toThrow(/a tool's _call in this version/);
  source.mockRestore();
});

it.each([
  [ToolNode, "a ToolNode's run", () => new GuardedToolNode([], options)],
  [BaseChatModel, "a model's _generate", () => meterModel(chatModel(), bounded)],
])('refuses a class that no longer calls what is overridden: %#', (kind, part, wrap) => {
  upgrade.keepsAnswersElsewhere = false;
  kind.toString = () => 'class {}';
  onTestFinished(() => delete kind.toString);
  expect(wrap).toThrow(part);
});

it.each(['_separateRunnableConfigFromCallOptionsCompat', '_streamChatModelEvents', 'lc_kwargs', 'caller'])(
  'refuses to meter a model that has no %s',
  (name) => {
    upgrade.keepsAnswersElsewhere = false;
    expect(() => meterModel(Object.assign(chatModel(), { [name]: undefined }), bounded)).toThrow(
      `a model's ${name}`,
    );
  },
);
