#include "registry.h"

#include <stdlib.h>
#include <string.h>

/* An engine has one key, so a name is enough to tell its values apart. */
typedef struct Value {
    struct Value *older;
    char *name;
    DWORD type, size;
    BYTE data[];
} Value;

static Value *newest;

static LSTATUS WINAPI set_value(HKEY key, const char *name, DWORD reserved, DWORD type,
                                const BYTE *data, DWORD size) {
    (void)key, (void)reserved;
    Value *value = malloc(sizeof *value + size);
    if (!value) return ERROR_OUTOFMEMORY;
    *value = (Value){newest, _strdup(name ? name : ""), type, size};
    memcpy(value->data, data, size);
    newest = value;
    return ERROR_SUCCESS;
}

static LSTATUS WINAPI query_value(HKEY key, const char *name, DWORD *reserved, DWORD *type,
                                  BYTE *data, DWORD *size) {
    const Value *value = newest;
    while (value && _stricmp(value->name, name ? name : "")) value = value->older;
    if (!value) return RegQueryValueExA(key, name, reserved, type, data, size);
    BOOL fits = size && *size >= value->size;
    if (type) *type = value->type;
    if (size) *size = value->size;
    if (data && fits) memcpy(data, value->data, value->size);
    return data && !fits ? ERROR_MORE_DATA : ERROR_SUCCESS;
}

static void redirect(ULONGLONG *slot, ULONGLONG function) {
    DWORD protection;
    if (!VirtualProtect(slot, sizeof *slot, PAGE_READWRITE, &protection)) return;
    *slot = function;
    VirtualProtect(slot, sizeof *slot, protection, &protection);
}

/* By way of the table through which the DLL calls the system. */
void keep_settings_in_memory(HMODULE dll) {
    BYTE *base = (BYTE *)dll;
    IMAGE_NT_HEADERS *headers = (void *)(base + ((IMAGE_DOS_HEADER *)base)->e_lfanew);
    IMAGE_DATA_DIRECTORY *tables = headers->OptionalHeader.DataDirectory;
    DWORD imports = tables[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    for (IMAGE_IMPORT_DESCRIPTOR *from = (void *)(base + imports); imports && from->Name; from++) {
        ULONGLONG *entry = (void *)(base + from->OriginalFirstThunk);
        ULONGLONG *slot = (void *)(base + from->FirstThunk);
        for (; from->OriginalFirstThunk && *entry; entry++, slot++) {
            if (IMAGE_SNAP_BY_ORDINAL(*entry)) continue;
            const char *name = (const char *)((IMAGE_IMPORT_BY_NAME *)(base + *entry))->Name;
            if (!strcmp(name, "RegSetValueExA")) redirect(slot, (ULONGLONG)set_value);
            if (!strcmp(name, "RegQueryValueExA")) redirect(slot, (ULONGLONG)query_value);
        }
    }
}
