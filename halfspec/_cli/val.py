from halfspec._cli.solve import val as val
