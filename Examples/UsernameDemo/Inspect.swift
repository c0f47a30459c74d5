import DemoTerminal
import Foundation
import SignalKitInspector
import SwiftSignalKit

private let reportWatch: MetaDisposable = MetaDisposable()

/// Keeps a report at `path` up to date, and writes it a last time when the program exits.
func inspect(into path: String) throws(UsageError) {
    Inspector.enable(Inspector.Options(includesValues: true))
    do {
        reportWatch.set(try Inspector.watch(writingReportTo: URL(fileURLWithPath: path)))
    } catch {
        throw UsageError("cannot write \(path). \(error.localizedDescription)")
    }
    atexit { reportWatch.dispose() }
}
