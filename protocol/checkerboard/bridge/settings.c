#include "settings.h"

#include <stdio.h>
#include <string.h>

#define REGISTRY_KEY "Software\\Crownhead\\CheckerBoard\\"

static Text folder, dll_name;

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
}

const char *settings_dll_name(void) {
    return dll_name.chars;
}

/* In any encoding that Notepad saves. Windows' own reader of such files does not know UTF-8. */
static void read_file(const char *path, Text *content) {
    union {
        char bytes[2 * TEXT_SIZE];
        wchar_t wide[TEXT_SIZE];
    } raw = {0};
    wchar_t wide_path[TEXT_SIZE];
    text_to_wide(path, wide_path);
    FILE *file = _wfopen(wide_path, L"rb");
    if (file) {
        fread(&raw, 1, sizeof raw - sizeof(wchar_t), file);
        fclose(file);
    }
    if (raw.wide[0] == 0xFFFE) _swab(raw.bytes, raw.bytes, sizeof raw);
    const char *unmarked = after_prefix(raw.bytes, "\xEF\xBB\xBF");
    if (raw.wide[0] == 0xFEFF) {
        text_from_wide(content, raw.wide + 1);
    } else if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, raw.bytes, -1, NULL, 0)) {
        text_set(content, "%s", unmarked ? unmarked : raw.bytes);
    } else {
        text_from_gui(content, raw.bytes);
    }
}

/* The value on the line `key = value`, without the `padding` characters at its ends. */
static void find_value(const char *content, const char *key, const char *padding, Text *value) {
    for (const char *line = content; *line; line += strcspn(line, "\r\n")) {
        line += strspn(line, " \t\r\n");
        if (_strnicmp(line, key, strlen(key))) continue;
        const char *start = line + strlen(key);
        start += strspn(start, " \t");
        if (*start++ != '=') continue;
        start += strspn(start, padding);
        int length = (int)strcspn(start, "\r\n");
        while (length && strchr(padding, start[length - 1])) length--;
        text_set(value, "%.*s", length, start);
    }
}

void settings_read_launch(Launch *launch) {
    Text path, content;
    text_set(&path, "%s\\%s.ini", folder.chars, dll_name.chars);
    read_file(path.chars, &content);
    *launch = (Launch){.program = {"crownhead"}, .folder = folder};
    find_value(content.chars, "program", " \t\"", &launch->program);
    find_value(content.chars, "arguments", " \t", &launch->arguments);
}

typedef struct {
    wchar_t key[TEXT_SIZE], name[TEXT_SIZE], value[TEXT_SIZE];
} RegistryEntry;

static void name_entry(const char *name, RegistryEntry *entry) {
    Text key;
    text_set(&key, REGISTRY_KEY "%s", dll_name.chars);
    text_to_wide(key.chars, entry->key);
    text_to_wide(name, entry->name);
}

bool settings_load_option(const char *name, Text *value) {
    RegistryEntry entry;
    DWORD size = sizeof entry.value;
    name_entry(name, &entry);
    LSTATUS status = RegGetValueW(HKEY_CURRENT_USER, entry.key, entry.name, RRF_RT_REG_SZ, NULL,
                                  entry.value, &size);
    if (status == ERROR_SUCCESS) text_from_wide(value, entry.value);
    return status == ERROR_SUCCESS;
}

bool settings_save_option(const char *name, const char *value) {
    RegistryEntry entry;
    name_entry(name, &entry);
    text_to_wide(value, entry.value);
    DWORD size = (DWORD)((wcslen(entry.value) + 1) * sizeof(wchar_t));
    return RegSetKeyValueW(HKEY_CURRENT_USER, entry.key, entry.name, REG_SZ, entry.value, size) ==
           ERROR_SUCCESS;
}
