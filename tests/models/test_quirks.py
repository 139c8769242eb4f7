"""The ways in which real servers depart from OpenAI's format, or from each other."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from silkline.models import ollama
from silkline.models.answer import Answer
from silkline.models.compatible import CompatibleModel
from silkline.models.endpoint import Endpoint
from silkline.models.failures import ModelFailed, NoInfill, NoTools, Rejected, TooLong
from silkline.protocol.conversation import Abilities
from tests.models.asking import SEARCH, ask, results_of
from tests.models.replies import chunk
from tests.models.scripted import Raw, Reply, call, refusal

END = chunk("stop")


def calling(arguments, name=None, **fields):
    return chunk(tool_calls=[{"function": {"name": name, "arguments": arguments}} | fields])


def native(server):
    return ollama.OllamaModel(Endpoint(server.url), "scripted")


async def test_chunks_without_choices_or_delta(server):
    gaps = [{}, {"choices": []}, {"choices": [{"delta": None}]}, {"choices": [{"content_filter_results": {}}]}]
    server.say(Raw([*gaps, chunk(content=None, reasoning="Hm"), chunk(content="Yes"), END, *gaps]))
    message = (await ask(server.model())).message
    assert (message.content, message.reasoning) == ("Yes", "Hm")


async def test_half_an_emoji_is_joined_or_replaced(server):
    halves = [chunk(content=half, reasoning=half) for half in ("a \ud83d", "\ude00 \ude00")]
    server.say(Raw([json.dumps(event) for event in (*halves, calling('"\ud83d"', "a"), END)]))
    message = (await ask(server.model())).message
    assert message.content == message.reasoning == "a \U0001f600 \ufffd"
    assert message.tool_calls[0].arguments == '"\ufffd"'


async def test_half_an_emoji_is_harmless_anywhere_in_a_call_or_an_error(server):
    called = {"id": "\ud83d", "function": {"name": "\ud83d", "arguments": json.dumps({"steps": ["a \ud83d"]})}}
    server.say(Raw([json.dumps(chunk("stop", tool_calls=[called], reasoning_details=[{"text": "\ud83d"}]))]))
    message = (await ask(server.model())).message
    assert json.loads(message.tool_calls[0].arguments) == {"steps": ["a \ufffd"]}
    assert message.model_dump_json().count("\ufffd") == 4
    server.say(refusal(401, "No \ud83d"))
    with pytest.raises(ModelFailed) as caught:
        await ask(server.model())
    assert "No ?" in caught.value.problem.model_dump_json()


async def test_a_server_that_does_not_stream(server):
    server.say(Raw({"choices": [{"message": {"content": "Yes"}, "finish_reason": "stop"}]}))
    assert (await ask(server.model())).message.content == "Yes"


@pytest.mark.parametrize(
    "events",
    [
        [calling('{"n":1}', "a"), calling('{"n":2}', "a")],
        [calling('{"n":1}', "a", index=0, id="x"), calling('{"n":', "a", index=0, id="y"), calling("2}", index=0)],
        [calling('{"n":', "a", index=0), calling('{"n":2}', "a", index=1), calling("1}", index=0)],
        [calling('{"n":', "a", id="x"), calling("1}", "a", id="x"), calling({"n": 2}, "a", id="y")],
    ],
    ids=["no index", "always index 0", "interleaved", "repeated name and parsed arguments"],
)
async def test_two_tool_calls_stay_two(server, events):
    server.say(Raw([*events, END]))
    done = await ask(server.model())
    calls = done.message.tool_calls
    assert [(one.name, one.arguments.replace(" ", "")) for one in calls] == [("a", '{"n":1}'), ("a", '{"n":2}')]
    assert done.finish == "tool_calls" and calls[0].id != calls[1].id


async def test_malformed_arguments_reach_the_caller_but_not_the_server(server):
    server.say(Reply(calls=[("a", '{"n": ')]), "Sorry")
    first = await ask(server.model())
    assert first.message.tool_calls[0].arguments == '{"n": '
    await ask(server.model(), *results_of(first))
    assert server.prompts[1]["messages"][1]["tool_calls"][0]["function"]["arguments"] == "{}"


async def test_signatures_and_reasoning_go_back_to_their_own_model_only(server):
    signature, block = {"google": {"thought_signature": "s"}}, {"type": "reasoning.text", "index": 0}
    thoughts = [
        chunk(reasoning_content="H", reasoning_details=[block | {"text": "H"}]),
        chunk(reasoning_content="m", reasoning_details=[block | {"text": "m", "signature": "t"}]),
    ]
    server.say(Raw([*thoughts, calling("{}", "a", extra_content=signature), END]), "Own", "Other")
    results = results_of(await ask(server.model()))
    await ask(server.model(), *results)
    await ask(CompatibleModel(Endpoint(server.base_url), "other"), *results)
    own, other = (prompt["messages"][1] for prompt in server.prompts[1:])
    assert (own["reasoning_content"], own["tool_calls"][0]["extra_content"]) == ("Hm", signature)
    assert own["reasoning_details"] == [block | {"text": "Hm", "signature": "t"}]
    assert set(other) == {"role", "content", "tool_calls"} and "extra_content" not in other["tool_calls"][0]


async def test_rejected_parameters_are_learnt(server):
    server.say(
        refusal(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
        refusal(400, "Unsupported value: 'temperature' does not support 0.2 with this model."),
        refusal(422, "stream_options: Extra inputs are not permitted"),
        "One",
        "Two",
    )
    model = server.model()
    for _ in range(2):
        await ask(model, temperature=0.2, max_tokens=9)
    assert server.prompts[0]["max_tokens"] == server.prompts[3]["max_completion_tokens"] == 9
    assert set(server.prompts[4]) == {"model", "stream", "messages", "max_completion_tokens"}


async def test_a_refusal_that_teaches_nothing_new_ends_the_tries(server):
    server.say(*[refusal(400, "temperature is not supported")] * 5)
    with pytest.raises(Rejected):
        await ask(server.model(), temperature=0)
    assert len(server.prompts) == 2


async def test_a_model_that_needs_the_responses_api(server):
    thinking = Reply(reasoning="Hm", calls=[("search", {})])
    server.say(refusal(400, "Function tools are not supported here. Please use /v1/responses."), thinking, "Done")
    model = server.model()
    await ask(model, *results_of(await ask(model, tools=[SEARCH])), tools=[SEARCH], max_tokens=9)
    assert [one.path for one in server.requests] == ["/v1/chat/completions", "/v1/responses", "/v1/responses"]
    last = server.prompts[-1]
    assert [item.get("type") for item in last["input"]] == [None, "reasoning", "function_call", "function_call_output"]
    assert (last["store"], last["max_output_tokens"]) == (False, 9)


@pytest.mark.parametrize(
    "event",
    [
        {"choices": [{"error": {"message": "Gone"}, "finish_reason": "error"}]},
        {"type": "response.failed", "response": {"error": {"message": "Gone"}}},
        {"type": "error", "message": "Gone"},
    ],
)
async def test_errors_inside_a_stream(server, event):
    server.say(Raw([chunk(content="So"), event]))
    with pytest.raises(Rejected, match="reported an error: Gone"):
        await ask(server.model())


@pytest.mark.parametrize(
    "words",
    [
        "request (9000 tokens) exceeds the available context size (2048 tokens), try increasing it",
        "This model's maximum context length is 2048 tokens. However, you requested 9000.",
        "prompt is too long: 9000 tokens > 2048 maximum",
    ],
)
async def test_an_overflow_corrects_the_context_size(server, words):
    server.say(refusal(400, words))
    model = server.model()
    with pytest.raises(TooLong):
        await ask(model)
    assert (await model.abilities()).context_tokens == 2048


async def test_a_refusal_of_tools_is_learnt(server):
    server.routes["/v1/models"] = refusal(404, "No list here")
    server.say(refusal(400, "scripted does not support tools"))
    model = server.model()
    assert (await model.abilities()).tools
    with pytest.raises(NoTools):
        await ask(model, tools=[SEARCH])
    assert not (await model.abilities()).tools


async def test_llama_cpp_is_asked_for_its_limits_and_fills_on_its_own_route(server):
    server.llama_cpp, server.tools, server.context_tokens = True, False, 2048
    server.say("x + 1", refusal(501, "Infill is not supported by this model"))
    model = CompatibleModel(Endpoint(server.base_url), "any name")
    assert await model.abilities() == Abilities(context_tokens=2048, tools=False, infill=True)
    assert await model.infill("y = ", "\n", 8, []) == "x + 1"
    assert (server.requests[-1].path, server.prompts[0]["input_suffix"]) == ("/infill", "\n")
    with pytest.raises(NoInfill):
        await model.infill("y = ", "\n", 8, [])
    assert not (await model.abilities()).infill


async def test_ollama_keeps_one_context_size_and_never_cuts(server):
    server.infill = True
    server.say(call("search"), "x")
    model = native(server)
    await ask(model, max_tokens=9, temperature=0)
    assert await model.infill("y = ", "", 8, ["\n"]) == "x"
    chat, infill = server.prompts
    assert chat["options"] == {"num_ctx": 16384, "num_predict": 9, "temperature": 0}
    assert (chat["truncate"], infill["options"]["num_ctx"], infill["suffix"]) == (False, 16384, "\n")


async def test_a_model_without_infill_is_not_asked_for_it(server):
    for model in (server.model(), native(server)):
        with pytest.raises(ModelFailed, match="cannot complete code"):
            await model.infill("y = ", "", 8, [])
    assert server.prompts == []


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.sampled_from(
        [
            ("\n<think>a </b> <</think>\n\nUse <think>.", "a </b> <", "Use <think>."),
            ("<think>never closed </thi", "never closed </thi", ""),
            ("  <thing> x", "", "  <thing> x"),
            ("<th", "", "<th"),
        ]
    ),
    st.lists(st.integers(0, 40)),
)
def test_a_think_block_is_reasoning_wherever_the_stream_is_split(case, cuts):
    (sent, reasoning, text), heard = case, []
    answer = Answer(heard.append)
    for start, end in zip([0, *sorted(cuts)], [*sorted(cuts), None], strict=True):
        answer.write(sent[start:end])
    answer.finish = "stop"
    message = answer.complete("host").message
    assert (message.reasoning, message.content) == (reasoning, text)
    assert "".join(one.text for one in heard) == text
