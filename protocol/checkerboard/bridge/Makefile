# Builds the DLL that ships in ../data. With Debian 12's mingw-w64 it is the same to the last byte.
CC = x86_64-w64-mingw32-gcc
DLL = ../data/crownhead64.dll
CFLAGS = -std=c11 -Os -Wall -Wextra -Wshadow -Wpedantic -Werror
LDFLAGS = -shared -s -Wl,--no-insert-timestamp,--image-base=0x180000000

$(DLL): $(wildcard *.c *.h) Makefile
	$(CC) $(CFLAGS) $(sort $(wildcard *.c)) -o "$@" $(LDFLAGS) -lws2_32
	chmod -x "$@"
