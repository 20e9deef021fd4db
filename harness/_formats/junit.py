from halfspec._core.junit import JunitCase as JunitCase
from halfspec._core.junit import junit as junit
