// The view again, for kernels that branch widely on its style. If that is a uniform, the lavapipe of Mesa 22 compiles
// such a kernel afresh for each dispatch, and never frees it.
#import render/view

var<storage, read> style: View;
