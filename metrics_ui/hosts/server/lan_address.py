"""The address at which other devices in the room reach this computer. Nothing is looked up outside."""

from __future__ import annotations

import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

import psutil
import streamlit as st

LOOPBACK = ("127.0.0.1", "localhost", "::1")
EVERYWHERE = ("0.0.0.0", "::")
# Adapters of containers, virtual machines and tunnels, which a phone on the same Wi-Fi cannot reach.
_VIRTUAL = ("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vmware", "virtualbox", "vbox")
_TUNNELS = ("tun", "utun", "tap", "wg", "tailscale", "zt", "ppp")


def _interfaces() -> list[str]:
    """This computer's IPv4 addresses, the likeliest first."""
    states = psutil.net_if_stats()
    found = [
        (name.lower().startswith(_VIRTUAL + _TUNNELS), entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET and name in states and states[name].isup
        if not (ip_address(entry.address).is_loopback or ip_address(entry.address).is_link_local)
    ]
    return [address for _, address in sorted(found, key=lambda pair: pair[0])]


def url_of(host: str) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{st.get_option('server.port')}"


def room_urls() -> list[str]:
    """Empty unless the app listens on every interface. Read afresh, as a laptop may change network."""
    return [url_of(host) for host in _interfaces()] if st.get_option("server.address") in EVERYWHERE else []


def room_origin(origin: str) -> str | None:
    """What others must open in place of `origin`, if that only works on this computer."""
    parts = urlsplit(origin)
    urls = room_urls() if parts.hostname in LOOPBACK + EVERYWHERE else []
    return urls[0] + parts.path if urls else None
