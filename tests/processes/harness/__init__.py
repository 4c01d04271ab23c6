"""Real processes for tests: each on a free loopback port, logging to a file, and ended with its test."""

from tests.processes.harness.browser import Browser
from tests.processes.harness.client import PASSWORD, Client
from tests.processes.harness.process import Process
from tests.processes.harness.stack import ROOT, Stack
from tests.processes.harness.waiting import free_port, wait_for

__all__ = ["PASSWORD", "ROOT", "Browser", "Client", "Process", "Stack", "free_port", "wait_for"]
