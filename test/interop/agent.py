"""A LangGraph agent on a fake model, traced by OpenInference and the stock OTLP exporter.

It does not depend on dagscope: the standard OTEL_* variables configure the exporter.
Its last node waits for a line on standard input, so that a test can see the run in progress.
"""

import operator
import sys
import time
from typing import Annotated, TypedDict

from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langchain_core.tools import tool
from langgraph.graph import END, START, StateGraph
from openinference.instrumentation.langchain import LangChainInstrumentor
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
LangChainInstrumentor().instrument(tracer_provider=provider)


def create_reply(text, tokens_in, tokens_out):
    usage = {"input_tokens": tokens_in, "output_tokens": tokens_out, "total_tokens": tokens_in + tokens_out}
    return AIMessage(text, usage_metadata=usage)


model = GenericFakeChatModel(
    messages=iter([create_reply("Look up the weather and the trains.", 20, 8), create_reply("Take a coat to 北京.", 50, 6)])
)


@tool
def get_weather(city: str) -> str:
    """The forecast for a city."""
    time.sleep(0.3)
    return f"4 °C in {city}"


@tool
def find_trains(city: str) -> str:
    """The trains to a city."""
    time.sleep(0.2)
    raise ConnectionError("the timetable is down")


class Trip(TypedDict):
    city: str
    notes: Annotated[list, operator.add]


def plan(trip):
    return {"notes": [model.invoke(f"Plan a day in {trip['city']}.").content]}


def weather(trip):
    return {"notes": [get_weather.invoke({"city": trip["city"]})]}


def trains(trip):
    try:
        return {"notes": [find_trains.invoke({"city": trip["city"]})]}
    except ConnectionError:
        return {"notes": ["No timetable."]}


def answer(trip):
    sys.stdin.readline()
    return {"notes": [model.invoke("\n".join(trip["notes"])).content]}


graph = StateGraph(Trip)
for node in (plan, weather, trains, answer):
    graph.add_node(node)
graph.add_edge(START, "plan")
graph.add_edge("plan", "weather")
graph.add_edge("plan", "trains")
graph.add_edge(["weather", "trains"], "answer")
graph.add_edge("answer", END)
print(graph.compile(name="trip").invoke({"city": "北京", "notes": []})["notes"][-1])
