# Builds the host that ships in ../data. With Debian 12's mingw-w64 it is the same to the last byte.
CC = x86_64-w64-mingw32-gcc
HOST = ../data/host64.exe
CFLAGS = -std=c11 -Os -Wall -Wextra -Wshadow -Wpedantic -Werror -D__USE_MINGW_ANSI_STDIO=0
LDFLAGS = -municode -s -Wl,--no-insert-timestamp

$(HOST): $(wildcard *.c *.h) ../../checkerboard/bridge/interface.h Makefile
	$(CC) $(CFLAGS) $(sort $(wildcard *.c)) -o "$@" $(LDFLAGS)
	chmod -x "$@"
