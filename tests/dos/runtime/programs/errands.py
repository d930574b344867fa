"""Makes every call that can meet a disk error, and then goes to the shell again."""

from retrobuild import arguments, load_list, save_failed, save_list, u8
from retrobuild.pc import close_file, list_files, open_file, read_file, shell


def main() -> None:
    print(sum(load_list("LIST")))
    save_list("LIST", [1, 2])
    save_list("LIST", [3, 4] if len(arguments()) else [5, 6])
    print(save_failed())
    buffer: list[u8] = [0] * 9
    print(len(list_files("LBM")), open_file("A.LBM"), read_file(buffer))
    close_file()
    print(int(shell()))
    print(int(shell()))
