#include "settings.h"

#include <stdio.h>
#include <string.h>

#define REGISTRY_KEY "Software\\Crownhead\\CheckerBoard\\"

static Text folder, dll_name;
static wchar_t registry_key[TEXT_SIZE];

void settings_locate(HMODULE dll) {
    wchar_t path[TEXT_SIZE] = {0};
    GetModuleFileNameW(dll, path, TEXT_SIZE - 1);
    text_from_wide(&folder, path);
    char *slash = strrchr(folder.chars, '\\');
    if (!slash) return;
    *slash = 0;
    text_set(&dll_name, "%s", slash + 1);
    char *dot = strrchr(dll_name.chars, '.');
    if (dot) *dot = 0;
    Text key;
    text_set(&key, REGISTRY_KEY "%s", dll_name.chars);
    text_to_wide(key.chars, registry_key);
}

const char *settings_dll_name(void) {
    return dll_name.chars;
}

/* If the line is `key = value`, the value without the `padding` characters at its ends. */
static void read_value(const char *line, const char *key, const char *padding, Text *value) {
    line += strspn(line, " \t");
    if (_strnicmp(line, key, strlen(key))) return;
    line += strlen(key);
    line += strspn(line, " \t");
    if (*line++ != '=') return;
    line += strspn(line, padding);
    int length = (int)strcspn(line, "\r\n");
    while (length && strchr(padding, line[length - 1])) length--;
    text_set(value, "%.*s", length, line);
}

/* Not by GetPrivateProfileString, which needs sections and does not know UTF-8. */
void settings_read_launch(Launch *launch) {
    Text path, line;
    wchar_t wide[TEXT_SIZE];
    *launch = (Launch){.program = {"crownhead"}, .folder = folder};
    text_set(&path, "%s\\%s.ini", folder.chars, dll_name.chars);
    text_to_wide(path.chars, wide);
    FILE *file = _wfopen(wide, L"rt, ccs=UTF-8");
    if (!file) return;
    while (fgetws(wide, TEXT_SIZE, file)) {
        text_from_wide(&line, wide);
        read_value(line.chars, "program", " \t\"", &launch->program);
        read_value(line.chars, "arguments", " \t", &launch->arguments);
    }
    fclose(file);
}

void settings_load_option(const char *name, Text *value) {
    wchar_t wide_name[TEXT_SIZE], wide[TEXT_SIZE];
    DWORD size = sizeof wide;
    text_to_wide(name, wide_name);
    LSTATUS status =
        RegGetValueW(HKEY_CURRENT_USER, registry_key, wide_name, RRF_RT_REG_SZ, NULL, wide, &size);
    if (status == ERROR_SUCCESS) text_from_wide(value, wide);
}

bool settings_save_option(const char *name, const char *value) {
    wchar_t wide_name[TEXT_SIZE], wide[TEXT_SIZE];
    text_to_wide(name, wide_name);
    text_to_wide(value, wide);
    DWORD size = (DWORD)((wcslen(wide) + 1) * sizeof(wchar_t));
    return RegSetKeyValueW(HKEY_CURRENT_USER, registry_key, wide_name, REG_SZ, wide, size) ==
           ERROR_SUCCESS;
}
