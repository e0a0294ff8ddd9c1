"""The ASGI application, its operations, sign-in, rooms and workers."""
