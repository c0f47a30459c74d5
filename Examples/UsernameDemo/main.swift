import DemoTerminal
import Foundation

let usage: String = """
    Usage: username-demo [--taken FILE] [--inspect FILE]

    Choose a username, and see its availability checked as you type.
    With piped input, each line replaces the name, and each change of status is printed.

      --taken FILE     the names that are taken, one on each line
      --inspect FILE   keep a report of the app's signals in FILE, to open in a browser; it shows what you type
    """

/// The file after each option.
func parseOptions(_ arguments: [String]) throws(UsageError) -> [String: String] {
    var files: [String: String] = [:]
    var rest: ArraySlice<String> = arguments[...]
    while let option = rest.popFirst() {
        guard ["--taken", "--inspect"].contains(option), files[option] == nil else {
            throw UsageError("unexpected argument \(option); see --help")
        }
        guard let file = rest.popFirst(), !file.hasPrefix("--") else {
            throw UsageError("\(option) needs a file")
        }
        files[option] = file
    }
    return files
}

let arguments: [String] = Array(CommandLine.arguments.dropFirst())
if arguments.contains("--help") || arguments.contains("-h") {
    print(usage)
    exit(0)
}

do throws(UsageError) {
    let files: [String: String] = try parseOptions(arguments)
    let directory: Directory = Directory(taken: try files["--taken"].map(readTakenNames) ?? Directory.builtInNames)
    if let path = files["--inspect"] { try inspect(into: path) }
    if Terminal.isInteractive { runInteractively(directory: directory) } else { runPiped(directory: directory) }
} catch {
    fail(error)
}
dispatchMain()
