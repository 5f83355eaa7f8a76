/** Facts about IR that several passes need. It depends only on the IR. */
@NullMarked
package dev.merapi.translator.analysis;

import org.jspecify.annotations.NullMarked;
