"""The address at which other devices in the room reach this computer. Nothing is looked up outside."""

from __future__ import annotations

import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

import psutil
import streamlit as st

from metrics_ui.pages.sharing import LOOPBACK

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


def _origin(host: str) -> str:
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    return f"{scheme}://{f'[{host}]' if ':' in host else host}:{st.get_option('server.port')}"


def url_of(host: str) -> str:
    folder = st.get_option("server.baseUrlPath").strip("/")
    return f"{_origin(host)}/{folder}/" if folder else _origin(host)


def lan_hosts() -> list[str]:
    """Empty unless the app listens on every interface. Read afresh, as a laptop may change network."""
    return _interfaces() if st.get_option("server.address") in EVERYWHERE else []


def lan_url(base: str) -> str | None:
    """What others must open in place of `base`, if that only works on this computer."""
    parts = urlsplit(base)
    hosts = lan_hosts() if parts.hostname in LOOPBACK + EVERYWHERE else []
    return _origin(hosts[0]) + parts.path if hosts else None
