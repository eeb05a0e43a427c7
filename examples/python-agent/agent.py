"""An HTTP agent on Pydantic AI that reaches each episode's tools over MCP."""

import os

import uvicorn
from pydantic_ai import Agent
from pydantic_ai.mcp import MCPToolset
from pydantic_ai.messages import ModelRequest, ModelResponse, TextPart, UserPromptPart
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

provider = OpenAIProvider(
    base_url=os.environ.get("MODEL_URL", "https://api.openai.com/v1"),
    api_key=os.environ.get("MODEL_KEY", "none"),
)
# With no retries, a call that the framework turns away ends the turn, and cannot go unseen.
agent = Agent(OpenAIChatModel(os.environ.get("MODEL", "gpt-5-mini"), provider=provider), retries=0)
Agent.instrument_all(False)


def as_message(message):
    if message["role"] == "user":
        return ModelRequest(parts=[UserPromptPart(message["content"])])
    return ModelResponse(parts=[TextPart(message["content"])])


async def reply(request):
    turn = await request.json()
    *earlier, latest = turn["messages"]
    # "failed" shows a tool's error, such as a control's denial, to the model.
    tools = MCPToolset(turn["tools"]["mcp"], tool_error_behavior="failed")
    try:
        result = await agent.run(
            latest["content"],
            instructions=turn.get("system"),
            message_history=[as_message(message) for message in earlier],
            toolsets=[tools],
        )
    except Exception as error:
        return JSONResponse({"error": repr(error)}, status_code=500)
    return JSONResponse({"answer": result.output})


app = Starlette(routes=[Route("/", reply, methods=["POST"])])
uvicorn.run(app, host="127.0.0.1", port=int(os.environ.get("PORT", "8802")), access_log=False)
