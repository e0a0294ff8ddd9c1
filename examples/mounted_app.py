"""Redraft under /drafts in another application, with that application's sign-in and its own rules."""

from contextlib import asynccontextmanager

from starlette.applications import Starlette
from starlette.routing import Mount

import redraft


def build(database, people_by_session, merged):
    def authenticate(request):
        return people_by_session.get(request.cookies.get("session"))

    def books_are_closed(attempt):
        if attempt.action == "write" and attempt.unit.name.startswith("closed"):
            return "The books for that period are closed."
        return None

    def four_eyes(attempt):
        if attempt.action == "merge" and attempt.worktree.author == attempt.actor.name:
            return "Somebody else has to approve your draft."
        return None

    policy = redraft.Policy(trunk=books_are_closed, worktree=four_eyes)
    drafts = redraft.create_app(store=redraft.open_store(database), authenticate=authenticate, policy=policy)
    drafts.subscribe(lambda event: event.type == "worktree-merged" and merged.append(event.worktree))

    @asynccontextmanager
    async def lifespan(app):
        yield
        drafts.close()

    return Starlette(routes=[Mount("/drafts", drafts)], lifespan=lifespan)
