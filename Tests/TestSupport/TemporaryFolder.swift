import Foundation

/// A new folder, which is deleted with this object.
package final class TemporaryFolder: Sendable {
    package let url = FileManager.default.temporaryDirectory.appendingPathComponent("signalkit-\(UUID())")

    package init() throws {
        try FileManager.default.createDirectory(at: url, withIntermediateDirectories: false)
    }

    deinit {
        try? FileManager.default.removeItem(at: url)
    }

    package subscript(path: String) -> URL { url.appendingPathComponent(path) }

    /// The bytes of every file below it, by relative path.
    ///
    /// Reading a database drops this process's locks on it, so no other process may be using it.
    package func contents() -> [String: Data] {
        var files: [String: Data] = [:]
        for path in FileManager.default.subpaths(atPath: url.path) ?? [] {
            files[path] = try? Data(contentsOf: self[path])
        }
        return files
    }
}

/// A file or folder in `Tests/Fixtures`.
package func fixture(_ path: String) -> URL {
    URL(fileURLWithPath: #filePath).resolvingSymlinksInPath().appendingPathComponent("../../Fixtures/\(path)")
        .standardized
}
