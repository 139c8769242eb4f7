"""Fill-in-the-middle at compatible endpoints, each answering as its documents say."""

import asyncio
import threading

import pytest

from silkline.assist.completion.asking import Question, continuations
from silkline.assist.completion.cursor import Around
from silkline.models.filling import TRIAL_NAME
from tests.kernels.consoles import until
from tests.models.scripted import Raw, refusal

USUAL, CHAT = "/v1/completions", "/v1/chat/completions"
IN_A_CHAT = "```\nx = chatted\n```"


def text(words):
    return Raw({"choices": [{"text": words}]})


def reads_suffix(body):
    return text(f" {TRIAL_NAME}" if TRIAL_NAME in body["suffix"] else "filled")


def reads_markers(body):
    prefix, _, suffix = body["prompt"].removeprefix("<|fim_prefix|>").partition("<|fim_suffix|>")
    return reads_suffix({"suffix": suffix}) if suffix.endswith("<|fim_middle|>") else text(f"{prefix} main():")


def vllm(body):
    return refusal(400, "suffix is not currently supported") if "suffix" in body else reads_markers(body)


def mistral(body):
    return Raw({"choices": [{"message": {"content": reads_suffix(body).body["choices"][0]["text"]}}]})


def suggest(model, several=False):
    return continuations(model, Question(Around("x = ", "\nprint({x})\n"), lambda *_: "", 16, several))


@pytest.mark.parametrize(
    ("name", "path", "answer"),
    [
        ("gpt-3.5-turbo-instruct", USUAL, reads_suffix),
        ("deepseek-chat", "/beta/completions", reads_suffix),
        ("codestral-latest", "/v1/fim/completions", mistral),
        ("Qwen/Qwen2.5-Coder-7B", USUAL, vllm),
        ("qwen2.5-coder-1.5b", USUAL, reads_markers),  # LM Studio
    ],
)
async def test_the_way_that_works_is_found_once(server, name, path, answer):
    server.models, server.routes[path] = [name], answer
    model = server.model()
    assert await suggest(model) == ["filled"]
    assert sum("print({x})" in str(one.body) for one in server.requests) == 1
    server.requests.clear()
    assert await suggest(model) == ["filled"]
    assert [(one.path, one.body["model"]) for one in server.requests] == [(path, name)]


@pytest.mark.parametrize(
    "answer",
    [
        text(" main():"),
        lambda body: text(" main" + body["suffix"]),
        vllm,
        refusal(404, "This is a chat model"),
        refusal(500, "Unsupported param: suffix"),
        refusal(200, "Unexpected endpoint"),
        Raw("<html>"),
    ],
    ids=["ignores", "appends", "refuses", "chat only", "breaks", "error with 200", "web page"],
)
async def test_a_server_that_does_not_use_the_suffix_is_asked_in_a_chat_from_then_on(server, answer):
    server.routes[USUAL] = answer
    server.say(IN_A_CHAT, IN_A_CHAT)
    model = server.model()
    assert await suggest(model) == await suggest(model) == ["chatted"]
    assert [one.path for one in server.requests if one.body] == [USUAL, CHAT, CHAT]


async def test_a_busy_server_is_tried_again(server):
    server.routes[USUAL] = refusal(429, "Slow down")
    server.say(IN_A_CHAT)
    model = server.model()
    assert await suggest(model) == ["chatted"]
    server.routes[USUAL] = reads_suffix
    assert await suggest(model) == ["filled"]


async def test_the_next_key_does_not_end_the_trial(server):
    slow = threading.Event()
    server.routes[USUAL] = lambda body: slow.wait(30) and reads_suffix(body)
    model = server.model()
    first = asyncio.create_task(suggest(model))
    await until(lambda: server.requests and server.requests[-1].path == USUAL)
    first.cancel()
    slow.set()
    assert await suggest(model) == ["filled"]
    assert sum(TRIAL_NAME in str(one.body) for one in server.requests) == 1


async def test_alternatives_are_sampled_for_the_first_line_and_may_fail(server):
    server.llama_cpp = True
    server.say("\n    one\n    two", "    other", refusal(500, "Down"))
    assert await suggest(server.model(), several=True) == ["\n    one\n    two", "\n    other"]
    best, *samples = server.prompts
    assert best["temperature"] == 0 and len(samples) == 2
    assert all(one["temperature"] > 0 and (one["input_prefix"], one["stop"]) == ("x = \n", ["\n"]) for one in samples)
