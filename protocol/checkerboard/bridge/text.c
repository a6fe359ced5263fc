#include "text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

void text_set(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text->chars, TEXT_SIZE, format, arguments);
    va_end(arguments);
}

void text_add(Text *text, const char *format, ...) {
    size_t length = strlen(text->chars);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text->chars + length, TEXT_SIZE - length, format, arguments);
    va_end(arguments);
}

const char *after_prefix(const char *string, const char *prefix) {
    size_t length = strlen(prefix);
    return strncmp(string, prefix, length) ? NULL : string + length;
}

const char *after_marker(const char *string, const char *marker) {
    const char *found = strstr(string, marker);
    return found ? found + strlen(marker) : NULL;
}

long long number_after(const char *string, const char *marker) {
    const char *digits = after_marker(string, marker);
    return digits ? strtoll(digits, NULL, 10) : 0;
}

const char *take_word(const char *string, Text *word) {
    string += strspn(string, " \t");
    int length = (int)strcspn(string, " \t\n");
    text_set(word, "%.*s", length, string);
    return string + length + strspn(string + length, " \t");
}

void text_from_wide(Text *text, const wchar_t *wide) {
    *text = (Text){0};
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, text->chars, TEXT_SIZE - 1, NULL, NULL);
}

static void decode(unsigned code_page, const char *string, wchar_t wide[TEXT_SIZE]) {
    int length = (int)strnlen(string, TEXT_SIZE - 1);
    wide[MultiByteToWideChar(code_page, 0, string, length, wide, TEXT_SIZE - 1)] = 0;
}

void text_to_wide(const char *string, wchar_t wide[TEXT_SIZE]) {
    decode(CP_UTF8, string, wide);
}

void text_from_gui(Text *text, const char *string) {
    wchar_t wide[TEXT_SIZE];
    decode(CP_ACP, string, wide);
    text_from_wide(text, wide);
}

void text_to_gui(const char *string, char *buffer, size_t size) {
    wchar_t wide[TEXT_SIZE];
    Text encoded = {0};
    text_to_wide(string, wide);
    WideCharToMultiByte(CP_ACP, 0, wide, -1, encoded.chars, TEXT_SIZE - 1, NULL, NULL);
    /* Backwards, so that the new end is in place before the old one goes. */
    size_t length = strnlen(encoded.chars, size - 1);
    volatile char *target = buffer;
    target[length] = 0;
    while (length--) target[length] = encoded.chars[length];
}
