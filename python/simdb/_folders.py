"""The folders that this process has open. All the handles of one share its server."""

import dataclasses
import os
import threading
import weakref

from . import errors
from ._child import Child, Settings
from ._client import Client

_clients: "weakref.WeakValueDictionary[str, Client]" = weakref.WeakValueDictionary()  # by real path
_handles: "weakref.WeakKeyDictionary[object, Client]" = weakref.WeakKeyDictionary()
_lock = threading.RLock()


def _new_lock() -> None:
    global _lock
    _lock = threading.RLock()


if hasattr(os, "register_at_fork"):  # a fork in the middle of a start would keep the pipe of the new server open
    os.register_at_fork(before=lambda: _lock.acquire(), after_in_parent=lambda: _lock.release(), after_in_child=_new_lock)


def attach(handle: object, path: str, settings: Settings) -> Client:
    """Returns the client of a folder, whose server is started unless it runs already."""
    folder = os.path.realpath(os.path.expanduser(path))
    with _lock:
        client = _clients.get(folder)
        if client and client.child and not client.closed:
            if client.child.is_serving():
                _adjust(client.child, settings)
            else:
                client.close()
                client.child.kill()
        if not client or client.closed:
            child = Child(folder, settings)
            client = _clients[folder] = Client(child.url, child.token, child)
        _handles[handle] = client
        return client


def detach(handle: object) -> None:
    """Stops the server of a handle's folder, if no other handle is open."""
    with _lock:
        client = _handles.pop(handle, None)
        if client and client.child and client.child.owner == os.getpid() and client not in _handles.values():
            client.close()
            client.child.stop()


def _adjust(child: Child, asked: Settings) -> None:
    """Restarts a server that does not allow what a new handle asks for."""
    old = child.settings
    new = dataclasses.replace(
        old, readonly=old.readonly and asked.readonly, threads=asked.threads or old.threads, cache=asked.cache or old.cache
    )
    if new == old:
        return
    if child.owner != os.getpid():
        raise errors.LockedError(f"the parent process has {child.folder} open with other settings: use its handle")
    child.stop()
    try:
        child.start(new)
    except BaseException:
        child.start(old)
        raise
