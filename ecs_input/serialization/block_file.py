"""The container of a recording: checksummed, compressed blocks. docs/formats.md has the layout."""

import errno
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from struct import Struct
from tempfile import SpooledTemporaryFile
from typing import Any, BinaryIO, Final, NamedTuple, cast
from weakref import finalize
from zlib import crc32

from ecs_input.profiles.atomic_file import retry_while_locked
from ecs_input.state.frame import DecodeError

MAGIC: Final = b"\x89ECSINPUT\n"
VERSION: Final = 2
#: The most bytes that a block can hold, compressed or not.
MAX_BLOCK_SIZE: Final = 4 * 1024 * 1024

_MAX_BYTES_IN_MEMORY: Final = 1024 * 1024
_HAS_DATA: Final = 0x8000
_IS_IN_OTHER_WORLD: Final = 0x4000
_SHORT: Final = Struct(">H")
_SIZE_AND_CHECKSUM: Final = Struct(">II")


class Block(NamedTuple):
    """Some ticks, and their compressed data. Idle ticks have none."""

    tick_count: int
    data: bytes | None
    #: Whether the ticks are of a world that the recorder was not in.
    is_in_other_world: bool = False


class FilePosition(NamedTuple):
    offset: int
    running_checksum: int


#: The last block of a complete file.
END_BLOCK: Final = Block(0, None)


def _import_zstd() -> Any:
    try:
        from compression import zstd
    except ImportError as error:
        raise ImportError(
            "recordings need compression.zstd, which this build of Python lacks; "
            "use a Python that was built with Zstandard"
        ) from error
    return zstd


def validate_output_path(path: Path) -> None:
    """Raise unless a recording can be written to ``path``, and leave any file there as it is."""
    _import_zstd()
    if path.is_file():
        with retry_while_locked(lambda: path.open("r+b")) as file:
            is_recording = MAGIC.startswith(file.read(len(MAGIC)))
            if not is_recording and not _is_zero_from(file, 0):
                raise FileExistsError(f"{path} exists and is not a recording; choose another")


class BlockWriter:
    """Replaces a file, and appends blocks. Each reaches the operating system as it is written.

    A write that fails leaves the earlier blocks readable, and can be repeated.
    """

    def __init__(self, path: Path) -> None:
        validate_output_path(path)
        self._compressor = _import_zstd().ZstdCompressor(level=-1)
        self._path = path
        self._file = self._open_file("w+b")
        #: Where the next block goes. Setting it to an earlier value discards the blocks after that.
        self.position = self._end_position = FilePosition(0, 0)
        #: The size of the file, or None if a failed write or another program can have changed it.
        self._size: int | None = 0
        #: The bytes up to the end of the first block, which tell this file from a replacement.
        self._signature = b""

    def write_block(
        self, tick_count: int, data: bytes | None, is_in_other_world: bool = False
    ) -> None:
        """Write a block at ``position``.

        Raises:
            FileExistsError: Another recording has replaced this one.
        """
        count_and_flags = tick_count | _IS_IN_OTHER_WORLD * is_in_other_world
        header = _SHORT.pack(count_and_flags)
        body = b""
        if data is not None:
            body = self._compressor.compress(data, self._compressor.FLUSH_FRAME)
            header = _SHORT.pack(count_and_flags | _HAS_DATA)
            header += _SIZE_AND_CHECKSUM.pack(len(body), crc32(body))
        offset, checksum = self.position.offset, crc32(header, self.position.running_checksum)
        block = header + _SHORT.pack(checksum & 0xFFFF) + body
        if not offset:
            block = MAGIC + _SHORT.pack(VERSION) + block
        self._write_bytes(block, offset)
        if not offset and self._path.is_file():  # a device cannot be read back
            self._signature = block
        self.position = FilePosition(offset + len(block), checksum)

    def close(self) -> None:
        """End the file. A later block opens it again, and replaces the end."""
        if not self._file.closed or self.position != self._end_position:
            self._end_position = position = self.position
            try:
                self.write_block(*END_BLOCK)
            finally:
                self.position = position
                self._file.close()

    def abort(self) -> None:
        """Close the file with no end, so that it reads as truncated. A later block opens it."""
        with suppress(OSError):
            self._file.close()

    def _open_file(self, mode: str) -> BinaryIO:
        # A buffer would keep the bytes of a failed write, and add them to a later one.
        return cast("BinaryIO", retry_while_locked(partial(self._path.open, mode, buffering=0)))

    def _write_bytes(self, data: bytes, offset: int) -> None:
        if self._file.closed:
            self._file, self._size = self._open_file("r+b"), None
        file = self._file
        if self._signature:
            file.seek(0)
            if file.read(len(self._signature)) != self._signature:
                raise FileExistsError(errno.EEXIST, "Another recording has replaced the file")
            file.seek(offset)
        if offset != self._size:
            file.seek(offset)
            file.truncate()
        self._size, remaining_data = None, memoryview(data)
        while remaining_data:
            remaining_data = remaining_data[file.write(remaining_data) :]
        self._size = offset + len(data)


class _BlockLocation(NamedTuple):
    tick_count: int
    offset: int
    size: int | None
    is_in_other_world: bool


class BlockFile:
    """The verified blocks of a file, copied so that a recorder can overwrite the file meanwhile.

    A truncated file lacks ``END_BLOCK``.
    """

    def __init__(self, path: Path) -> None:
        _import_zstd()
        self._copy = SpooledTemporaryFile(_MAX_BYTES_IN_MEMORY)  # noqa: SIM115
        finalize(self, self._copy.close)
        self._locations: list[_BlockLocation] = []
        with retry_while_locked(lambda: path.open("rb")) as file:
            self.version = _read_version(file, path)
            for tick_count, data, is_in_other_world in _read_whole_blocks(file, path):
                size = None if data is None else len(data)
                offset = self._copy.tell()
                self._locations.append(_BlockLocation(tick_count, offset, size, is_in_other_world))
                self._copy.write(data or b"")

    def __getitem__(self, index: int) -> Block:
        tick_count, offset, size, is_in_other_world = self._locations[index]
        self._copy.seek(offset)
        return Block(tick_count, None if size is None else self._copy.read(size), is_in_other_world)

    def __iter__(self) -> Iterator[Block]:
        return map(self.__getitem__, range(len(self._locations)))


def decompress_block(data: bytes) -> bytes:
    """Return the content of a block's ``data``, using bounded memory."""
    zstd = _import_zstd()
    options = {zstd.DecompressionParameter.window_log_max: 23}
    decompressor = zstd.ZstdDecompressor(options=options)
    try:
        content: bytes = decompressor.decompress(data, MAX_BLOCK_SIZE)
    except zstd.ZstdError as error:
        raise ValueError(error) from error
    if not decompressor.eof:
        raise ValueError(f"a block is incomplete, or expands past {MAX_BLOCK_SIZE} bytes")
    return content


def _read_version(file: BinaryIO, path: Path) -> int:
    magic = file.read(len(MAGIC))
    version_bytes = file.read(_SHORT.size)
    if magic != MAGIC or len(version_bytes) < _SHORT.size:
        raise DecodeError(f"{path} is not an ecs_input recording")
    if not 1 <= (version := int.from_bytes(version_bytes)) <= VERSION:
        raise DecodeError(
            f"{path} is a version {version} recording, and this ecs_input reads up to version "
            f"{VERSION}; upgrade ecs_input"
        )
    return version


def _read_whole_blocks(file: BinaryIO, path: Path) -> Iterator[Block]:
    try:
        yield from _parse_blocks(file, DecodeError(f"{path} is corrupt; get a fresh copy"))
    except EOFError:
        return
    except DecodeError:
        # After a power failure, a file system can fill the unwritten end of a file with zeros.
        if not _is_zero_from(file, file.tell() - 1):
            raise


def _is_zero_from(file: BinaryIO, offset: int) -> bool:
    file.seek(offset)
    return not any(chunk.strip(b"\0") for chunk in iter(lambda: file.read(65536), b""))


def _read_exactly(file: BinaryIO, size: int) -> bytes:
    if len(data := file.read(size)) < size:
        raise EOFError
    return data


def _parse_blocks(file: BinaryIO, corruption_error: DecodeError) -> Iterator[Block]:
    running_checksum = 0
    count_and_flags = 1
    while count_and_flags:
        header = _read_exactly(file, _SHORT.size)
        count_and_flags = int.from_bytes(header)
        if has_data := count_and_flags & _HAS_DATA:
            header += _read_exactly(file, _SIZE_AND_CHECKSUM.size)
        running_checksum = crc32(header, running_checksum)
        if int.from_bytes(_read_exactly(file, _SHORT.size)) != running_checksum & 0xFFFF:
            raise corruption_error
        body = None
        if has_data:
            size, checksum = _SIZE_AND_CHECKSUM.unpack(header[_SHORT.size :])
            if size > MAX_BLOCK_SIZE or crc32(body := _read_exactly(file, size)) != checksum:
                raise corruption_error
        if not count_and_flags and file.read(1):
            raise corruption_error
        tick_count = count_and_flags & ~(_HAS_DATA | _IS_IN_OTHER_WORLD)
        yield Block(tick_count, body, bool(count_and_flags & _IS_IN_OTHER_WORLD))
