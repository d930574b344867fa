"""Lists the pictures, and reads the file that is named."""

from retrobuild import arguments, i32, u8
from retrobuild.pc import close_file, list_files, open_file, read_file, seek_file


def main() -> None:
    for name in list_files("lbm"):
        print(name)
    buffer: list[u8] = [0] * 1000
    print(open_file(arguments()[0]))
    total: i32 = 0
    while (count := read_file(buffer)) > 0:
        total += count + buffer[count - 1]
    print(count, total)
    seek_file(69_998)
    print(read_file(buffer), buffer[0])
    seek_file(-1)
    print(read_file(buffer))
    close_file()
    print(read_file(buffer))
