# /// script
# requires-python = ">=3.14"
# dependencies = ["pydantic-ai-slim[openai,ui]==2.85.0", "openai==3.77.0", "starlette==1.11.2", "uvicorn==0.59.0"]
# ///
"""A backend for Perch. The agent runs here, and its `bash` calls run in the user's browser."""

import os
import secrets

import uvicorn
from pydantic_ai import Agent, DeferredToolRequests, ExternalToolset, ToolDefinition
from pydantic_ai.ui.vercel_ai import VercelAIAdapter
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

AUTHORIZATION = f"Bearer {os.environ['TOKEN']}".encode()
MODEL = os.environ.get("MODEL", "openai-chat:gpt-5.5")

bash = ToolDefinition(
    name="bash",
    description="Runs a script in a shell that reads Phoenix with `spans`, `traces` and `trace`. Each has --help.",
    parameters_json_schema={"type": "object", "properties": {"command": {"type": "string"}}, "required": ["command"]},
)

# A call to an external tool ends the run unanswered. Perch runs it, and posts again with the result.
assistant = Agent(
    MODEL,
    instructions="You help an engineer to understand their traces in Arize Phoenix.",
    toolsets=[ExternalToolset([bash])],
    output_type=[str, DeferredToolRequests],
)
# For titles, summaries and scans, which bring their own prompt.
plain = Agent(MODEL)


async def chat(request: Request) -> Response:
    if not secrets.compare_digest(request.headers.get("authorization", "").encode(), AUTHORIZATION):
        return Response(status_code=401)
    if (await request.json()).get("mode") == "plain":
        return await VercelAIAdapter.dispatch_request(request, agent=plain, manage_system_prompt="client")
    return await VercelAIAdapter.dispatch_request(request, agent=assistant)


uvicorn.run(Starlette(routes=[Route("/chat", chat, methods=["POST"])]), port=int(os.environ.get("PORT", 8000)))
