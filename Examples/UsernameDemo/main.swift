import Foundation

let usage: String = """
    Usage: username-demo [--taken FILE]

    Choose a username, and see its availability checked as you type.
    With piped input, each line replaces the name, and each change of status is printed.

      --taken FILE   the names that are taken, one on each line
    """

func takenNames(arguments: [String]) throws(UsageError) -> Set<String> {
    switch (arguments.first, arguments.count) {
    case (nil, _):
        return Directory.builtInNames
    case ("--taken", 1):
        throw UsageError(message: "--taken needs a file")
    case ("--taken", 2):
        return try readTakenNames(from: arguments[1])
    default:
        let unexpected: String = arguments[arguments[0] == "--taken" ? 2 : 0]
        throw UsageError(message: "unexpected argument \(unexpected); see --help")
    }
}

let arguments: [String] = Array(CommandLine.arguments.dropFirst())
if arguments.contains("--help") || arguments.contains("-h") {
    print(usage)
    exit(0)
}

do throws(UsageError) {
    let directory: Directory = Directory(taken: try takenNames(arguments: arguments))
    if Terminal.isInteractive { runInteractively(directory: directory) } else { runPiped(directory: directory) }
} catch {
    FileHandle.standardError.write(Data("username-demo: \(error.message.printable)\n".utf8))
    exit(2)
}
dispatchMain()
