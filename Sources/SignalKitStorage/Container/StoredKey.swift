import Foundation

/// Reads the key in `file`. It makes one only while there is no `database`, which a new key could never open.
func storedKey(at file: URL, for database: URL) throws(StorageError) -> DatabaseKey {
    try PrivateFiles.withFolderLocked(file.deletingLastPathComponent()) { () throws(StorageError) in
        if !FileManager.default.fileExists(atPath: file.path) {
            guard !FileManager.default.fileExists(atPath: database.path) else {
                throw StorageError(
                    .wrongKey,
                    "\(file.path) is missing. The container was created without a stored key, or has lost it.")
            }
            try PrivateFiles.writeDurably(DatabaseKey.randomBytes(), to: file)
        }
        let bytes: Data = try PrivateFiles.perform("read", file) { try Data(contentsOf: file) }
        guard bytes.count == DatabaseKey.byteCount else {
            throw StorageError(
                .damaged, "\(file.path) is damaged: it has \(bytes.count) bytes, not \(DatabaseKey.byteCount).")
        }
        return try DatabaseKey(bytes: bytes)
    }
}
