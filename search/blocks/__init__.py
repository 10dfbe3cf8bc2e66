"""Blocks: many recordings' networks laid out for searching. They are derived data, and never change."""

from saidwhen.search.blocks.block import Block, Member, Scope
from saidwhen.search.blocks.block_set import BlockSet
from saidwhen.search.blocks.building import to_block, to_blocks
from saidwhen.search.blocks.files import open_blocks, save_blocks

__all__ = ["Block", "BlockSet", "Member", "Scope", "open_blocks", "save_blocks", "to_block", "to_blocks"]
