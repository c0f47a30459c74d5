import Foundation

/// Whether the tests were built with `--sanitize=thread`. Safe: the symbol is only looked up.
package let isUnderThreadSanitizer = dlsym(dlopen(nil, RTLD_NOW), "__tsan_init") != nil
