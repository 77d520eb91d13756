"""Writes the .mmd files beside it with LangGraph's own draw_mermaid (langgraph 1.3.6)."""

from pathlib import Path
from typing import TypedDict

from langgraph.graph import END, START, StateGraph


class State(TypedDict):
    text: str


def graph(nodes, edges=(), choices=()):
    builder = StateGraph(State)
    for node in nodes:
        builder.add_node(*(node if isinstance(node, tuple) else (node, lambda state: state)))
    for source, target in edges:
        builder.add_edge(source, target)
    for source, targets in choices:
        builder.add_conditional_edges(source, lambda state: None, targets)
    return builder


react = graph(["agent", "tools"], [(START, "agent"), ("tools", "agent")], [("agent", {"continue": "tools", "end": END})])
inner = graph(["fetch", ("solve", react.compile())], [(START, "fetch"), ("fetch", "solve"), ("solve", END)])

GRAPHS = {
    "react": react.compile(),
    "fan-out": graph(
        ["split", "left", "right", "merge"],
        [(START, "split"), ("split", "left"), ("split", "right"), (["left", "right"], "merge"), ("merge", END)],
    ).compile(),
    "router": graph(
        ["web search", "检索", "answer"],
        [("web search", "answer"), ("检索", "answer"), ("answer", END)],
        [(START, {"recent news": "web search", "docs": "检索"})],
    ).compile(),
    "supervisor": graph(
        ["supervisor", "researcher", "coder", "report"],
        [(START, "supervisor"), ("researcher", "supervisor"), ("coder", "supervisor"), ("report", END)],
        [("supervisor", ["researcher", "coder", "report"])],
    ).compile(),
    "self-rag": graph(
        ["retrieve", "grade", "generate", "rewrite"],
        [(START, "retrieve"), ("retrieve", "grade"), ("rewrite", "retrieve")],
        [
            ("grade", ["rewrite", "generate"]),
            ("generate", {"not supported": "generate", "useful": END, "not useful": "rewrite"}),
        ],
    ).compile(),
    "subgraphs": graph(
        ["input", ("research", inner.compile()), "publish"],
        [(START, "input"), ("input", "research"), ("research", "publish"), ("publish", END)],
    ).compile(interrupt_before=["publish"]),
}

for name, compiled in GRAPHS.items():
    Path(__file__).with_name(f"{name}.mmd").write_text(compiled.get_graph(xray=True).draw_mermaid())
