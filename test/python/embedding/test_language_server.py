"""An editor's exchange with pooling-lsp-server."""

import json
import subprocess

from harness import BUILD

URI = "file:///pool.mlir"
SOURCE = """func.func @main(%x: tensor<8xf32>) -> tensor<4xf32> {
  %y = pooling.max %x axes [0] sliding<kernel = [2], stride = [2]> : tensor<8xf32> -> tensor<4xf32>
  return %y : tensor<4xf32>
}
"""


def at(line, character):
    return {"textDocument": {"uri": URI}, "position": {"line": line, "character": character}}


def exchange(*messages):
    """Sends `messages` within a whole session, and returns what the server sends back."""
    start = {"id": "start", "method": "initialize", "params": {"capabilities": {}}}
    end = [{"id": "end", "method": "shutdown"}, {"method": "exit"}]
    bodies = [json.dumps({"jsonrpc": "2.0", **message}) for message in (start, *messages, *end)]
    stream = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies)
    output = subprocess.check_output(BUILD / "bin/pooling-lsp-server", input=stream.encode())
    replies = []
    while output:
        header, output = output.split(b"\r\n\r\n", 1)
        length = int(header.removeprefix(b"Content-Length: "))
        replies.append(json.loads(output[:length]))
        output = output[length:]
    return replies[1:-1]


def opening(text):
    document = {"uri": URI, "languageId": "mlir", "version": 1, "text": text}
    return {"method": "textDocument/didOpen", "params": {"textDocument": document}}


def test_an_edit_gets_the_verifiers_error():
    edit = {
        "textDocument": {"uri": URI, "version": 2},
        "contentChanges": [{"text": SOURCE.replace("stride = [2]", "stride = [0]")}],
    }
    before, after = exchange(opening(SOURCE), {"method": "textDocument/didChange", "params": edit})
    assert before["params"]["diagnostics"] == []
    (error,) = after["params"]["diagnostics"]
    assert "'pooling.max' op" in error["message"]
    assert "stride" in error["message"]
    assert error["range"]["start"] == {"line": 1, "character": 7}


def test_hover_shows_the_attributes():
    request = {"id": 1, "method": "textDocument/hover", "params": at(1, 10)}
    _, reply = exchange(opening(SOURCE), request)
    assert "#pooling.sliding<kernel = [2]" in reply["result"]["contents"]["value"]


def test_op_names_are_completed():
    request = {"id": 1, "method": "textDocument/completion", "params": at(1, 15)}
    _, reply = exchange(opening(SOURCE.replace("pooling.max", "pooling.")), request)
    assert {"max", "avg_grad"} <= {item["label"] for item in reply["result"]["items"]}
