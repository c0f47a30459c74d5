import DemoTerminal
import Foundation

/// Reads a file with a name on each line.
func readTakenNames(from path: String) throws(UsageError) -> Set<String> {
    var encoding: String.Encoding = .utf8
    let text: String
    do {
        text = try String(contentsOfFile: path, usedEncoding: &encoding)
    } catch {
        throw UsageError("\(path) is not a readable file of UTF-8 text. \(error.localizedDescription)")
    }
    return try parseTakenNames(text, from: path)
}

/// Letter case, blank lines, surrounding spaces and a leading `@` do not matter. Any other line that no username could
/// match is an error, because skipping it would offer a name that the file meant to reserve.
func parseTakenNames(_ text: String, from path: String) throws(UsageError) -> Set<String> {
    var names: Set<String> = []
    for (index, line) in text.split(omittingEmptySubsequences: false, whereSeparator: \.isNewline).enumerated() {
        let name: Substring = line.trimmingCharacters(in: .padding).drop { $0 == "@" }
        guard name.allSatisfy(\.isAllowedInUsername) else {
            throw UsageError(
                "\(path), line \(index + 1): \"\(line.prefix(40))\" is not a username. "
                    + "Write one name on each line, with only letters, digits and underscores.")
        }
        if !name.isEmpty { names.insert(name.lowercased()) }
    }
    return names
}
