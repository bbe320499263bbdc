"""The value at an index. Whatever the file holds, every loop ends and every read is inside it."""

from tabiya.kernel.syzygy.records import LONGEST_CODE, NO_ANSWER, Decoder
from tabiya.kernel.toolchain.jit import compiled, inlined
from tabiya.kernel.toolchain.primitives import byte_swapped, load_bytes, shift_down

_SIGNPOST_BYTES, _PAIR_BYTES, _HALF_BITS = 6, 3, 12
_HALF = (1 << _HALF_BITS) - 1


@inlined
def number_at(address: int, size: int) -> int:
    """Little-endian, of up to seven bytes. It reads eight, for which a file's closing checksum leaves room."""
    return load_bytes(address) & (1 << 8 * size) - 1


@inlined
def _values_in_block(decoder: Decoder, block: int) -> int:
    return number_at(decoder.block_sizes + 2 * block, 2) + 1


@inlined
def _values_in_symbol(decoder: Decoder, symbol: int) -> int:
    return number_at(decoder.symbol_sizes + symbol, 1) + 1


@inlined
def _value_in_symbol(decoder: Decoder, symbol: int, place: int) -> int:
    size = _values_in_symbol(decoder, symbol)
    while size > 1:
        pair = number_at(decoder.pairs + _PAIR_BYTES * symbol, _PAIR_BYTES)
        first, second = pair & _HALF, pair >> _HALF_BITS
        if max(first, second) >= decoder.symbol_count:
            return NO_ANSWER
        before = _values_in_symbol(decoder, first)
        if before + _values_in_symbol(decoder, second) != size:
            return NO_ANSWER
        symbol, place, size = (first, place, before) if place < before else (second, place - before, size - before)
    return number_at(decoder.pairs + _PAIR_BYTES * symbol, _PAIR_BYTES) & _HALF


@inlined
def _value_in_block(decoder: Decoder, block: int, place: int) -> int:
    start, bits_read = decoder.blocks + block * decoder.block_bytes, 0
    while bits_read < 8 * decoder.block_bytes:
        code = shift_down(byte_swapped(load_bytes(start + (bits_read >> 3))) << (bits_read & 7), 64 - LONGEST_CODE)
        length = decoder.shortest_code
        while code < decoder.first_codes[length]:
            length += 1
        symbol = decoder.first_symbols[length] + (code - decoder.first_codes[length] >> LONGEST_CODE - length)
        if symbol >= decoder.symbol_count:
            break
        if place < _values_in_symbol(decoder, symbol):
            return _value_in_symbol(decoder, symbol, place)
        place, bits_read = place - _values_in_symbol(decoder, symbol), bits_read + length
    return NO_ANSWER


@compiled
def value_at(decoder: Decoder, index: int) -> int:
    if not decoder.block_count:
        return decoder.constant
    signpost, run = decoder.signposts + _SIGNPOST_BYTES * (index >> decoder.signpost_bits), 1 << decoder.signpost_bits
    block, place = number_at(signpost, 4), number_at(signpost + 4, 2) + (index & run - 1) - (run >> 1)
    while place < 0 and 0 < block <= decoder.block_size_count:
        block -= 1
        place += _values_in_block(decoder, block)
    while block < decoder.block_count and place >= _values_in_block(decoder, block):
        place -= _values_in_block(decoder, block)
        block += 1
    return NO_ANSWER if place < 0 or block >= decoder.block_count else _value_in_block(decoder, block, place)
