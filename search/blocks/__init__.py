"""Blocks: many recordings' networks laid out for searching. They are derived data, and never change."""

from saidwhen.search.blocks.block import Block, Member
from saidwhen.search.blocks.building import to_block

__all__ = ["Block", "Member", "to_block"]
