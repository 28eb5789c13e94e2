"""Builds the Windows installer on Debian, and tries it under Wine."""
