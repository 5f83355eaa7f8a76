/** The methods that are not inlined from class files, one family a file. */
@NullMarked
package dev.merapi.translator.frontend.intrinsics;

import org.jspecify.annotations.NullMarked;
